/* Does with fake processes what launch/supervisor does with real ones, and keeps all that the server tells it. */
#pragma once

#include "process.h"

enum { SUPERVISOR_MAX_CHILDREN = 32 };

typedef struct {
    link_child_t state; /* as the supervisor knows it, which may be out of date */
    process_t *process;
    double reap_at; /* when it will notice that the process has ended */
} child_t;

typedef struct {
    network_t *network;
    link_setup_t setup;
    quirk_t quirk;
    arena_t arena;

    queue_t to_environment; /* a `setup` in it starts a new environment */
    queue_t from_environment;
    size_t flushed_count; /* so many of the latter survive a crash for sure */
    double environment_reap_at;
    bool repeats_next;        /* the next frame about a child is sent twice */
    link_child_t last_report; /* of a child that has since been replaced */

    child_t children[SUPERVISOR_MAX_CHILDREN];
    size_t child_count;
    int64_t dismissed_count; /* of the children that it was told to forget */
    int64_t last_pid;

    buffer_t notices;    /* a line for each; one that asks for a process's log ends in "[log of NAME]" */
    int64_t ready_epoch; /* the last environment that said `ready` */
    int64_t unplanned_restarts;
    const link_finished_t *finished; /* with the supervisor's counts added */
} supervisor_t;

/* Starts the first environment. */
void supervisor_open(supervisor_t *self, network_t *network, link_setup_t setup);
void supervisor_close(supervisor_t *self);

double supervisor_due(supervisor_t *self);
void supervisor_step(supervisor_t *self);

/* The environment's side of the link. */
void supervisor_tell(supervisor_t *self, content_t content, bool flush);
void supervisor_lose_environment(supervisor_t *self);

/* Sends an old report about a child again. False if there is none. */
bool supervisor_send_stale(supervisor_t *self);

/* NULL if no process of that name is alive, or none has that pid. */
process_t *supervisor_process(const supervisor_t *self, const char *name);
process_t *supervisor_process_of(const supervisor_t *self, int64_t pid);

int64_t supervisor_count_notices(supervisor_t *self, const char *part);
