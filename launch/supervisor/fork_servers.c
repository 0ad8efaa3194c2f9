#include "launch/supervisor/fork_servers.h"

#include "broker/link/link.h"
#include "common/fork_server.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/symbols.h"

#include <muster/clock.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

_Static_assert((int)FORK_SERVER_DESCRIPTOR == (int)LINK_DESCRIPTOR, "a server's socket is its spawn's link");

/* The supervisor blocks while it waits for a fork server. It waits this long for one agent, which for the first
 * includes loading the program. Once the servers have together taken this long to load, it starts no more. */
enum { TIMEOUT_S = 5 };

void fork_servers_open(fork_servers_t *self)
{
    self->is_open = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

static const char *command_of(arena_t *arena, const spawn_t *spawn)
{
    const char *command = spawn->folder ? spawn->folder : "";
    for (char **word = spawn->words; *word; word++) {
        command = arena_format(arena, "%s\n%zu %s", command, strlen(*word), *word);
    }
    return command;
}

/* The agents' variables are there already, but empty, so that setting them changes main()'s third argument too. */
static const char *const *fork_server_variables(arena_t *arena, const char *const *own)
{
    size_t count = command_count_words(own);
    const char **variables = ARENA_NEW(arena, const char *, count + 2);
    for (size_t i = 0; i < count; i++) {
        variables[i] = arena_copy(arena, own[i], strcspn(own[i], "=") + 1);
    }
    variables[count] = arena_format(arena, "%s=%d", FORK_SERVER_VARIABLE, getpid());
    return variables;
}

static bool can_be_server(arena_t *arena, const spawn_t *spawn)
{
    const char *path = programs_locate(arena, spawn->words[0], spawn->folder ? spawn->folder : ".", &(problem_t){{0}});
    return path && symbols_include(path, FORK_SERVER_SYMBOL);
}

/* A failure is not reported here: the agent is then started directly, and its log shows the cause. */
static void start(fork_server_t *self, arena_t *arena, spawn_t spawn)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return;
    }
    spawn.variables = fork_server_variables(arena, spawn.variables);
    spawn.output = memfd_create("loading", MFD_CLOEXEC);
    spawn.link = ends[1];
    pid_t pid = spawn.output < 0 ? -1 : spawn_process(spawn);
    close(spawn.output);
    close(ends[1]);
    if (pid > 0) {
        *self = (fork_server_t){.command = self->command, .pid = pid, .socket = ends[0]};
    } else {
        close(ends[0]);
    }
}

static void stop(fork_server_t *self)
{
    if (self->pid > 0) {
        kill(-self->pid, SIGKILL);
        waitpid(self->pid, NULL, 0);
        close(self->socket);
        self->pid = 0;
    }
}

static fork_server_t *find_or_start(fork_servers_t *self, arena_t *arena, const spawn_t *spawn)
{
    const char *command = command_of(arena, spawn);
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->all[i].command, command) == 0) {
            return &self->all[i];
        }
    }
    if (self->count == FORK_SERVERS_MAX || self->loading_s >= TIMEOUT_S || !can_be_server(arena, spawn)) {
        return NULL;
    }
    fork_server_t *server = &self->all[self->count++];
    *server = (fork_server_t){.command = arena_string(&self->arena, command)};
    start(server, arena, *spawn);
    return server;
}

static bool send_order(const fork_server_t *self, fork_server_order_t order)
{
    fork_server_rights_t rights = {0};
    rights.header = (struct cmsghdr){CMSG_LEN(sizeof order), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(&rights.header), &order, sizeof order);
    struct msghdr message = {
        .msg_iov = &(struct iovec){"", 1}, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    return sendmsg(self->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

/* The agent's pid once it has been adopted and has its variables, or 0. */
static pid_t open_gate(int gate, const char *const *variables)
{
    const struct timeval timeout = {.tv_sec = TIMEOUT_S};
    char reply[sizeof(pid_t) + 1];
    if (setsockopt(gate, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) != 0 ||
        recv(gate, reply, sizeof reply, MSG_WAITALL) != (ssize_t)sizeof reply) {
        return 0;
    }
    buffer_t all = {0};
    for (; *variables; variables++) {
        buffer_append(&all, *variables, strlen(*variables) + 1);
    }
    buffer_append(&all, "", 1);
    pid_t pid = 0;
    if (send(gate, all.data, all.size, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)all.size) {
        memcpy(&pid, reply, sizeof pid);
    }
    buffer_release(&all);
    return pid;
}

static pid_t fork_agent(fork_server_t *self, const spawn_t *spawn)
{
    int gate[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0) {
        return 0;
    }
    bool sent = send_order(self, (fork_server_order_t){spawn->output, gate[1]});
    close(gate[1]);
    pid_t pid = sent ? open_gate(gate[0], spawn->variables) : 0;
    close(gate[0]);
    if (pid <= 0) {
        stop(self);
    }
    return pid;
}

pid_t fork_servers_spawn(fork_servers_t *self, spawn_t spawn)
{
    arena_t arena = {0};
    size_t known = self->count;
    double began = clock_now();
    fork_server_t *server =
        self->is_open && spawn.variables && !spawn.link ? find_or_start(self, &arena, &spawn) : NULL;
    pid_t pid = server && server->pid > 0 ? fork_agent(server, &spawn) : 0;
    if (self->count > known) {
        self->loading_s += clock_now() - began;
    }
    arena_release(&arena);
    return pid > 0 ? pid : spawn_process(spawn);
}

void fork_servers_reap(fork_servers_t *self, pid_t pid)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->all[i].pid == pid) {
            stop(&self->all[i]);
            return;
        }
    }
    waitpid(pid, NULL, 0);
}

void fork_servers_close(fork_servers_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        stop(&self->all[i]);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    arena_release(&self->arena);
    *self = (fork_servers_t){0};
}
