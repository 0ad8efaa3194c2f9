/* The agents of a deployment, in the order of their names. An agent's index here is its number everywhere. */
#pragma once

#include "concepts/scenario.h"

enum { CAST_MAX_AGENTS = 4096 };

/* The number of a sender that is no agent. */
#define NOBODY SIZE_MAX

typedef struct {
    const char *name;
    const char *entry_name;
    const agent_entry_t *entry;
} actor_t;

typedef struct {
    actor_t *actors;
    size_t count;
} cast_t;

/* Spells out each entry's `count`. On failure `blamed` is the name of the entry at fault. */
bool cast_build(arena_t *arena, const scenario_t *scenario, cast_t *out, const char **blamed, problem_t *problem);

/* NOBODY when there is none of that name. */
size_t cast_index(const cast_t *self, const char *name);

/* The same, with an error that suggests the nearest name. */
bool cast_find(const cast_t *self, const char *name, size_t *out, problem_t *problem);

/* A group is `all`, `team:NAME` or `role:NAME`. */
bool address_is_group(const char *address);

/* Whether `address` is the actor's name or one of its groups. */
bool actor_answers_to(const actor_t *self, const char *address);

/* False for an address that is no agent's name and no agent's group. */
bool cast_check_address(const cast_t *self, const char *address, problem_t *problem);
