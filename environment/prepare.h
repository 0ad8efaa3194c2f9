/* Turns a scenario, a snapshot or a trace into the first checkpoint of a run, finding every fault that can be found
 * then. */
#pragma once

#include <muster/world.h>

typedef struct {
    const char *path;
    bool is_snapshot;
    char *const *overrides; /* pairs of a flag, for errors, and its PATH=VALUE; NULL ends them */
    bool is_trace;
    bool is_trusted;  /* the user allows the programs of a snapshot or a trace, whoever made it */
    const char *solo; /* NULL, or the one agent of a trace whose own program will run; "" for none */
} preparation_t;

/* Appends a `prepared` frame. */
bool prepare_run(preparation_t preparation, buffer_t *out, problem_t *problem);
