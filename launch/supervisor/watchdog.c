#include "launch/supervisor/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const size_t table_bytes = WATCHDOG_SLOTS * sizeof(pid_t);

static _Noreturn void wait_and_kill(int lifeline, const pid_t *groups)
{
    prctl(PR_SET_NAME, "watchdog");
    setpgid(0, 0);
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
    for (size_t i = 0; i < WATCHDOG_SLOTS; i++) {
        if (groups[i] > 0) {
            kill(-groups[i], SIGKILL);
        }
    }
    _exit(0);
}

bool watchdog_start(watchdog_t *self)
{
    if (self->groups) {
        return true;
    }
    pid_t *groups = mmap(NULL, table_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (groups == MAP_FAILED) {
        return false;
    }
    int ends[2] = {-1, -1};
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0) {
        wait_and_kill(ends[0], groups);
    }
    int error = errno;
    close(ends[0]);
    *self = (watchdog_t){pid, ends[1], groups};
    if (pid < 0) {
        watchdog_stop(self);
    }
    errno = error;
    return pid > 0;
}

void watchdog_note(watchdog_t *self, size_t slot, pid_t group)
{
    if (self->groups && slot < WATCHDOG_SLOTS) {
        self->groups[slot] = group;
    }
}

void watchdog_stop(watchdog_t *self)
{
    if (!self->groups) {
        return;
    }
    close(self->lifeline);
    if (self->pid > 0) {
        waitpid(self->pid, NULL, 0);
    }
    munmap(self->groups, table_bytes);
    *self = (watchdog_t){0};
}
