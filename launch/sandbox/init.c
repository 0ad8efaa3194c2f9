/* Process 1 of a sandbox: `sandbox-init COMMAND...`. It sets the limits, starts the agent and reaps what that leaves
 * behind. When it ends, the kernel kills all else in the sandbox. */
#include "launch/sandbox/init.h"
#include "launch/cli/sandbox.h"
#include "launch/sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 256, MAX_PENDING_SIGNALS = 256, LOOK_NS = 100000000 };

static void tell(int news)
{
    if (write(INIT_DESCRIPTOR, &news, sizeof news) < 0) {
        _exit(1);
    }
}

static bool lower(unsigned resource, rlim_t most)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = limit.rlim_max < most ? limit.rlim_max : most;
    return setrlimit(resource, &limit) == 0;
}

/* RLIMIT_NPROC must be set in here. Set outside, it would count all of the user's processes. */
static bool restrict_self(void)
{
    return prctl(PR_SET_DUMPABLE, 0) == 0 && fcntl(INIT_DESCRIPTOR, F_SETFD, FD_CLOEXEC) == 0 &&
           lower(RLIMIT_NPROC, SANDBOX_MAX_THREADS) && lower(RLIMIT_NOFILE, MAX_DESCRIPTORS) &&
           lower(RLIMIT_SIGPENDING, MAX_PENDING_SIGNALS) && lower(RLIMIT_CORE, 0) && filter_install();
}

/* In a session of its own it has no terminal, and cannot signal the processes outside through their group. */
static _Noreturn void become_agent(char **words, const sigset_t *blocked)
{
    setsid();
    sigprocmask(SIG_UNBLOCK, blocked, NULL);
    execv(words[0], words);
    fprintf(stderr, "cannot run %s in its sandbox: %s\n", words[0], strerror(errno));
    _exit(127);
}

/* The size of /tmp does not bound the kernel's memory for empty files. */
static bool has_too_many_files(void)
{
    struct statvfs usage;
    return statvfs("/tmp", &usage) == 0 && usage.f_files - usage.f_ffree > INIT_MAX_FILES;
}

static int wait_for(pid_t agent, const sigset_t *blocked)
{
    while (!has_too_many_files()) {
        int status = 0;
        pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended == agent) {
            return status;
        }
        if (ended <= 0) {
            sigtimedwait(blocked, NULL, &(struct timespec){0, LOOK_NS});
        }
    }
    return INIT_TOO_MANY_FILES;
}

int main(int count, char **words)
{
    if (count < 2 || getpid() != 1) {
        fputs("sandbox-init runs only as the first process of a sandbox\n", stderr);
        return 2;
    }
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    pid_t agent = restrict_self() ? fork() : -1;
    if (agent < 0) {
        perror("cannot set the sandbox's limits");
        _exit(1);
    }
    if (agent == 0) {
        become_agent(words + 1, &blocked);
    }
    tell(INIT_STARTED);
    int ending = wait_for(agent, &blocked);
    while (kill(-1, SIGKILL) == 0 && wait(NULL) > 0) { /* the kernel would end them too, but lose their CPU time */
    }
    tell(ending);
    _exit(0); /* a leak checker could not examine this process */
}
