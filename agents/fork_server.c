/* The program's side of common/fork_server.h. */
#include "common/fork_server.h"

#include <muster/buffer.h>
#include <muster/file.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

static bool take_order(fork_server_order_t *out)
{
    char byte = 0;
    fork_server_rights_t rights = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){&byte, 1}, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    if (recvmsg(FORK_SERVER_DESCRIPTOR, &message, 0) != 1 || rights.header.cmsg_len != CMSG_LEN(sizeof *out)) {
        return false;
    }
    memcpy(out, CMSG_DATA(&rights.header), sizeof *out);
    return true;
}

/* True in the agent. */
static bool fork_orphan(int gate)
{
    pid_t parent = fork();
    if (parent == 0) {
        pid_t agent = fork();
        if (agent == 0) {
            return true;
        }
        _exit(agent < 0 || setpgid(agent, agent) != 0 ||
              !file_write_all(gate, (bytes_t){(const char *)&agent, sizeof agent}));
    }
    int status = 0;
    if (parent < 0 || waitpid(parent, &status, 0) < 0 || status != 0 || !file_write_all(gate, (bytes_t){"", 1})) {
        _exit(EXIT_FAILURE);
    }
    return false;
}

static bool take_variables(int gate)
{
    buffer_t all = {0};
    char chunk[512];
    for (ssize_t size = 0; (size = read(gate, chunk, sizeof chunk)) > 0;) {
        buffer_append(&all, chunk, (size_t)size);
    }
    bool whole = all.size > 1 && !all.data[all.size - 1] && !all.data[all.size - 2];
    for (char *next = all.data; whole && *next;) {
        char *value = next;
        next += strlen(next) + 1;
        const char *name = strsep(&value, "=");
        whole = value && setenv(name, value, 1) == 0;
    }
    buffer_release(&all);
    return whole;
}

static void become_agent(fork_server_order_t order, pid_t supervisor)
{
    close(FORK_SERVER_DESCRIPTOR);
    if (!take_variables(order.gate) || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor) {
        _exit(EXIT_FAILURE);
    }
    for (off_t copied = 0; sendfile(order.output, STDERR_FILENO, &copied, BUFSIZ) > 0;) {
    }
    dup2(order.output, STDOUT_FILENO);
    dup2(order.output, STDERR_FILENO);
}

/* Returns at once, unless the program was started as a fork server: then it returns only in each forked agent. It runs
 * before the program's own constructors, so that each agent runs those for itself. */
__attribute__((constructor(101))) static void serve_before_main(void)
{
    const char *given = getenv(FORK_SERVER_VARIABLE);
    if (!given) {
        return;
    }
    pid_t supervisor = (pid_t)strtol(given, NULL, 10);
    unsetenv(FORK_SERVER_VARIABLE);
    /* A thread that some library has started on being loaded would be missing in the agents. */
    for (fork_server_order_t order; __libc_single_threaded && take_order(&order);) {
        bool is_agent = fork_orphan(order.gate);
        if (is_agent) {
            become_agent(order, supervisor);
        }
        close(order.output);
        close(order.gate);
        if (is_agent) {
            return;
        }
    }
    _exit(EXIT_SUCCESS);
}
