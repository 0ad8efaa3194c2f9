/* The supervisor's side of common/fork_server.h. Nurseries last only while a deployment starts, so whatever is started
 * later runs the program as it is then. A zeroed fork_servers_t is closed. */
#pragma once

#include "launch/supervisor/spawn.h"

enum { FORK_SERVERS_MAX = 16 };

typedef struct {
    const char *recipe; /* its folder and words */
    pid_t pid;          /* 0 if it has ended */
    int socket;
} fork_server_t;

typedef struct {
    bool is_open;
    fork_server_t all[FORK_SERVERS_MAX];
    size_t count;
    double loading_s; /* what they have taken, each until its first agent */
    arena_t arena;
} fork_servers_t;

/* Until they are closed, this process adopts its orphaned descendants. */
void fork_servers_open(fork_servers_t *self);

/* Stands for spawn_process(), on which it falls back whenever there is no nursery, or one fails. */
pid_t fork_servers_spawn(fork_servers_t *self, spawn_t spawn);

/* Reaps a child that has ended, which may be one of them. */
void fork_servers_reap(fork_servers_t *self, pid_t pid);

void fork_servers_close(fork_servers_t *self);
