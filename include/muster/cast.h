/* The agents of a deployment: those that the run began with, in the order of their names, and then those that were
 * added or spawned. An agent has the same index everywhere, and it never changes. Only the index of a spawned agent is
 * used again once that agent has been removed. */
#pragma once

#include "concepts/scenario.h"

#include <muster/export.h>

enum { CAST_MAX_AGENTS = 4000000 };

/* The index of a sender that is no agent. */
#define NOBODY SIZE_MAX

/* At an index that is free, `is_removed` is set and all else is zero. */
typedef struct {
    const char *name;
    const char *entry_name;
    const agent_entry_t *entry;
    int64_t number; /* from 1, if its entry has a count */
    bool is_removed;
    bool is_member; /* of its team and role: births and removals change that when the tick ends */
} actor_t;

/* world_spawn() may move `actors`. */
typedef struct {
    actor_t *actors;
    size_t count;
    size_t initial_count; /* how many the run began with */
    struct roster_index *index;
} cast_t;

/* NOBODY when there is none of that name. */
size_t cast_index(const cast_t *self, const char *name) MUSTER_PREFIXED(cast_index);

/* Whether the world made this agent, beyond its entry's count. */
static inline bool actor_is_spawned(const actor_t *self)
{
    return self->entry && self->number > self->entry->count;
}
