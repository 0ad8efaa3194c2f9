/* The supervisor's side of common/fork_server.h. Fork servers last only while a deployment starts, so an agent that is
 * started later loads the program's current file. A zeroed fork_servers_t is closed. */
#pragma once

#include "launch/supervisor/spawn.h"

enum { FORK_SERVERS_MAX = 16 };

typedef struct {
    const char *command; /* its folder and words */
    pid_t pid;           /* 0 if it has ended */
    int socket;
} fork_server_t;

typedef struct {
    bool is_open;
    fork_server_t all[FORK_SERVERS_MAX];
    size_t count;
    double loading_s; /* the total time from starting each server to its first agent */
    arena_t arena;
} fork_servers_t;

/* Until they are closed, this process adopts its orphaned descendants. */
void fork_servers_open(fork_servers_t *self);

/* Like spawn_process(), on which it falls back if there is no fork server for the command, or the server fails. */
pid_t fork_servers_spawn(fork_servers_t *self, spawn_t spawn);

/* Reaps a child that has ended, which may be a fork server. */
void fork_servers_reap(fork_servers_t *self, pid_t pid);

void fork_servers_close(fork_servers_t *self);
