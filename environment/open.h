/* Makes an engine from a scenario, a snapshot or a trace, and finds every error that can be found before the run. */
#pragma once

#include "environment/engine.h"
#include "environment/resumption.h"

/* A fork is opened twice: as a trace, for the replay up to its tick, and then as the snapshot which that has left. */
typedef struct {
    bool has_tick;
    int64_t tick;
    const char *tick_flag, *answer_flag; /* for errors */
    const char *answer;                  /* NULL, or ID=VALUE for the call that is answered otherwise */
    bool needs_overrides;                /* the replay has failed with the recorded programs */
    bool precedes_commands;              /* those of its tick are left to the fork; fork.h sets it */
    bytes_t state;                       /* that snapshot */
} open_fork_t;

typedef struct {
    const char *path;
    bool is_snapshot;
    bool is_trace;
    char *const *overrides; /* pairs of a flag, for errors, and its PATH=VALUE; NULL ends them */
    bool is_trusted;        /* the user allows the programs of a snapshot or a trace, whoever made it */
    bool asks_for_score;    /* for prepare_run() */
    const char *trust_flag; /* what an error tells the user to give for that */
    const char *only_agent; /* for `replay --agent`: the one agent whose own program will run, or "" for none */
    const char *text;       /* NULL, or the scenario, in place of its file's content */
    const world_t *world;   /* NULL, or the world, in place of a plug-in */
    const muster_language_t *language; /* NULL, or what loads a model */
    logger_t warnings;
    resumption_t *resumption; /* filled from a file of `run --checkpoint`; with NULL, a journal in one is refused */
    const open_fork_t *fork;  /* or NULL */
} open_request_t;

/* `end_tick` is set for a trace, and is the fork's tick for the replay before one. */
muster_engine_t *open_engine(const open_request_t *request, int64_t *end_tick, problem_t *problem);
