/* The supervisor's side of common/nursery.h. Nurseries last only while a deployment starts, so whatever is started
 * later runs the program as it is then. A zeroed nurseries_t is closed. */
#pragma once

#include "launch/supervisor/spawn.h"

enum { NURSERIES_MAX = 16 };

typedef struct {
    const char *recipe; /* its folder and words */
    pid_t pid;          /* 0 if it has ended */
    int socket;
} nursery_t;

typedef struct {
    bool is_open;
    nursery_t all[NURSERIES_MAX];
    size_t count;
    double loading_s; /* what they have taken, each until its first agent */
    arena_t arena;
} nurseries_t;

/* Until they are closed, this process adopts its orphaned descendants. */
void nurseries_open(nurseries_t *self);

/* Stands for spawn_process(), on which it falls back whenever there is no nursery, or one fails. */
pid_t nurseries_spawn(nurseries_t *self, spawn_t spawn);

/* Reaps a child that has ended, which may be one of them. */
void nurseries_reap(nurseries_t *self, pid_t pid);

void nurseries_close(nurseries_t *self);
