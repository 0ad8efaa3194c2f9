#include "launch/supervisor/spawn.h"

#include "broker/link/link.h"
#include "launch/cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/alloc.h>
#include <muster/file.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool is_replaced(const char *variable, const char *const *own)
{
    size_t length = strcspn(variable, "=") + 1;
    for (; own && *own; own++) {
        if (strncmp(variable, *own, length) == 0) {
            return true;
        }
    }
    return false;
}

static char **merge_variables(arena_t *arena, const char *const *own)
{
    size_t count = command_count_words((const char *const *)environ) + (own ? command_count_words(own) : 0) + 1;
    const char **merged = ARENA_NEW(arena, const char *, count);
    const char **next = merged;
    for (char **variable = environ; *variable; variable++) {
        if (!is_replaced(*variable, own)) {
            *next++ = *variable;
        }
    }
    while (own && *own) {
        *next++ = *own++;
    }
    return (char **)merged;
}

/* It runs in the memory of its parent, which may have threads, so it allocates and changes nothing. */
static _Noreturn void exec_child(const spawn_t *spawn, char **variables, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
    if (!spawn->in_foreground) {
        setpgid(0, 0);
        signal(SIGTSTP, signal(SIGTSTP, SIG_IGN)); /* drops a Ctrl-Z meant for the group that it has left */
        dup2(spawn->output, STDOUT_FILENO);
        dup2(spawn->output, STDERR_FILENO);
        close(STDIN_FILENO);
        spawn->input ? dup2(spawn->input, STDIN_FILENO) : open("/dev/null", O_RDONLY);
    }
    if (spawn->link) {
        dup2(spawn->link, LINK_DESCRIPTOR);
        fcntl(LINK_DESCRIPTOR, F_SETFD, 0);
    }
    closefrom(spawn->link ? LINK_DESCRIPTOR + 1 : LINK_DESCRIPTOR);
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (!spawn->folder || chdir(spawn->folder) == 0) {
        execvpe(spawn->words[0], spawn->words, variables);
    }
    const char *const parts[] = {"cannot run ", spawn->words[0], ": ", strerrordesc_np(errno), "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        file_write_all(STDERR_FILENO, bytes_of_string(parts[i]));
    }
    _exit(127);
}

/* Copying the parent's memory for fork() costs a fifth of an agent's whole start. posix_spawn() would save that too,
 * but cannot ask for the child's death with its parent. No signal may run a handler of the parent's in the child. */
static pid_t start(const spawn_t *spawn, char **variables)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid();
    pid_t pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (pid == 0) {
        exec_child(spawn, variables, parent); /* NOLINT(clang-analyzer-unix.Vfork) */
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

pid_t spawn_process(spawn_t spawn)
{
    arena_t arena = {0};
    pid_t pid = start(&spawn, merge_variables(&arena, spawn.variables));
    int error = errno;
    arena_release(&arena);
    errno = error;
    return pid;
}
