/* The agents of a deployment: those that the run began with, in the order of their names, and then those that were
 * added, as they came. An agent has the same index everywhere, and it never changes. */
#pragma once

#include "concepts/scenario.h"

#include <muster/export.h>

enum { CAST_MAX_AGENTS = 65536 };

/* The index of a sender that is no agent. */
#define NOBODY SIZE_MAX

typedef struct {
    const char *name;
    const char *entry_name;
    const agent_entry_t *entry;
    int64_t number; /* from 1, if its entry has a count */
} actor_t;

typedef struct {
    const char *name;
    size_t index;
} cast_name_t;

typedef struct {
    actor_t *actors;
    size_t count;
    size_t initial_count; /* how many the run began with */
    cast_name_t *by_name; /* all of them, in the order of their names */
} cast_t;

/* NOBODY when there is none of that name. */
size_t cast_index(const cast_t *self, const char *name) MUSTER_PREFIXED(cast_index);
