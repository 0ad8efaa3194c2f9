/* Makes an engine from a scenario, a snapshot or a trace, and finds every error that can be found before the run. */
#pragma once

#include "environment/engine.h"
#include "environment/resumption.h"

typedef struct {
    const char *path;
    bool is_snapshot;
    bool is_trace;
    char *const *overrides; /* pairs of a flag, for errors, and its PATH=VALUE; NULL ends them */
    bool is_trusted;        /* the user allows the programs of a snapshot or a trace, whoever made it */
    const char *trust_flag; /* what an error tells the user to give for that */
    const char *only_agent; /* for `replay --agent`: the one agent whose own program will run, or "" for none */
    const char *text;       /* NULL, or the scenario, in place of its file's content */
    const world_t *world;   /* NULL, or the world, in place of a plug-in */
    const muster_language_t *language; /* NULL, or what loads a model */
    logger_t warnings;
    resumption_t *resumption; /* filled from a file of `run --checkpoint`; with NULL, a journal in one is refused */
} open_request_t;

/* `end_tick` is set for a trace. */
muster_engine_t *open_engine(const open_request_t *request, int64_t *end_tick, problem_t *problem);
