/* Keeps one `muster join` running for each node of a Slurm allocation, through srun. The environment gives each its
 * share of the agents' processes. A share whose node keeps failing moves to the next node. */
#pragma once

#include "launch/cli/listener.h"
#include "launch/supervisor/children.h"

/* Set the first three, and zero the rest. */
typedef struct {
    const node_access_t *access;
    arena_t *arena;
    double timeout_s; /* for which a join lets the environment be silent */
    const char *endpoint;
    struct share *shares;
} nodes_t;

/* `endpoint` is where the environment listens. It does nothing without --slurm. */
bool nodes_start(nodes_t *self, children_t *children, const char *endpoint, problem_t *problem);

bool nodes_own(const nodes_t *self, const child_t *child);

/* For one of its own that has ended. It starts another, or returns false. `text` tells the user of either. */
bool nodes_replace(nodes_t *self, children_t *children, const child_t *child, bool has_begun, problem_t *text);
