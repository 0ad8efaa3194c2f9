#include "launch/supervisor/fork_servers.h"

#include "broker/link/link.h"
#include "common/fork_server.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/symbols.h"

#include <muster/clock.h>
#include <muster/file.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

_Static_assert((int)FORK_SERVER_DESCRIPTOR == (int)LINK_DESCRIPTOR, "a server's socket is its spawn's link");

/* The supervisor does nothing else while it waits for a nursery. It waits this long for one agent, which for the first
 * includes loading the program, and starts no further nursery once they have together taken as long to load. */
enum { PATIENCE_S = 5 };

void fork_servers_open(fork_servers_t *self)
{
    self->is_open = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

static const char *recipe_of(arena_t *arena, const spawn_t *spawn)
{
    const char *recipe = spawn->folder ? spawn->folder : "";
    for (char **word = spawn->words; *word; word++) {
        recipe = arena_format(arena, "%s\n%zu %s", recipe, strlen(*word), *word);
    }
    return recipe;
}

/* The agents' variables are there already, but empty, so that setting them changes main()'s third argument too. */
static const char *const *fork_server_variables(arena_t *arena, const char *const *own)
{
    size_t count = 0;
    while (own[count]) {
        count++;
    }
    const char **variables = ARENA_NEW(arena, const char *, count + 2);
    for (size_t i = 0; i < count; i++) {
        variables[i] = arena_copy(arena, own[i], strcspn(own[i], "=") + 1);
    }
    variables[count] = arena_format(arena, "%s=%d", FORK_SERVER_VARIABLE, getpid());
    return variables;
}

static bool can_be_one(arena_t *arena, const spawn_t *spawn)
{
    const char *path = programs_locate(arena, spawn->words[0], spawn->folder ? spawn->folder : ".", &(problem_t){{0}});
    return path && symbols_include(path, FORK_SERVER_SYMBOL);
}

/* Whatever keeps it from starting will be told in the log of the agent that is started in its place. */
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
        *self = (fork_server_t){.recipe = self->recipe, .pid = pid, .socket = ends[0]};
    } else {
        close(ends[0]);
    }
}

static void dismiss(fork_server_t *self)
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
    const char *recipe = recipe_of(arena, spawn);
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->all[i].recipe, recipe) == 0) {
            return &self->all[i];
        }
    }
    if (self->count == FORK_SERVERS_MAX || self->loading_s >= PATIENCE_S || !can_be_one(arena, spawn)) {
        return NULL;
    }
    fork_server_t *server = &self->all[self->count++];
    *server = (fork_server_t){.recipe = arena_string(&self->arena, recipe)};
    start(server, arena, *spawn);
    return server;
}

static bool send_order(const fork_server_t *self, fork_server_order_t order)
{
    fork_server_parcel_t parcel = {0};
    parcel.header = (struct cmsghdr){CMSG_LEN(sizeof order), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(&parcel.header), &order, sizeof order);
    struct msghdr message = {
        .msg_iov = &(struct iovec){"", 1}, .msg_iovlen = 1, .msg_control = &parcel, .msg_controllen = sizeof parcel};
    return sendmsg(self->socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

/* 0 unless the agent has been adopted and let go. */
static pid_t open_gate(int gate, const char *const *variables)
{
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    char news[sizeof(pid_t) + 1];
    if (setsockopt(gate, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        recv(gate, news, sizeof news, MSG_WAITALL) != (ssize_t)sizeof news) {
        return 0;
    }
    buffer_t all = {0};
    for (; *variables; variables++) {
        buffer_append(&all, *variables, strlen(*variables) + 1);
    }
    buffer_append(&all, "", 1);
    pid_t pid = 0;
    if (send(gate, all.data, all.size, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)all.size) {
        memcpy(&pid, news, sizeof pid);
    }
    buffer_release(&all);
    return pid;
}

static pid_t fetch(fork_server_t *self, const spawn_t *spawn)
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
        dismiss(self);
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
    pid_t pid = server && server->pid > 0 ? fetch(server, &spawn) : 0;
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
            dismiss(&self->all[i]);
            return;
        }
    }
    waitpid(pid, NULL, 0);
}

void fork_servers_close(fork_servers_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        dismiss(&self->all[i]);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    arena_release(&self->arena);
    *self = (fork_servers_t){0};
}
