/* What roster.c, addresses.c and groups.c keep behind a cast_t. */
#pragma once

#include <muster/cast.h>

typedef struct {
    const char *name;
    size_t place; /* in the scenario */
} named_entry_t;

typedef struct {
    const char *address;
    size_t *members;
    size_t count;
} group_t;

typedef struct roster_index {
    const scenario_t *scenario;
    named_entry_t *entries; /* in the order of their names */
    int64_t *spawned;       /* for each entry, how many numbers beyond its count have been used */
    bool has_spawned;

    uint32_t *names; /* a hash table of indexes plus one, with linear probing */
    size_t name_capacity;

    size_t capacity;
    size_t free_count;
    size_t first_free; /* no index below it is free */
    buffer_t retired;  /* earlier arrays of agents, at which a world may still point */
    arena_t arena;     /* the names of the initial agents */

    group_t *groups; /* in the order of their addresses; NULL until they are needed */
    size_t group_count;
    arena_t group_arena;
} roster_index_t;

/* The hash table. The agent at `agent` has its name when either is called. */
void names_enter(cast_t *roster, size_t agent);
void names_withdraw(cast_t *roster, size_t agent);

static inline void groups_forget(roster_index_t *self)
{
    self->groups = NULL;
    arena_release(&self->group_arena);
}
