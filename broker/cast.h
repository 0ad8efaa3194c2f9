/* The agents of a deployment: the founders in the order of their names, and then those that were added during the run,
 * as they came. An agent's index here is its number everywhere, and never changes. */
#pragma once

#include "concepts/scenario.h"

enum { CAST_MAX_AGENTS = 65536 };

/* The number of a sender that is no agent. */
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
} billing_t;

typedef struct {
    actor_t *actors;
    size_t count;
    size_t founder_count;
    billing_t *by_name; /* all of them, in the order of their names */
} cast_t;

/* Spells out each entry's `count`. On failure `blamed` is the entry at fault, or its key. */
bool cast_build(arena_t *arena, const scenario_t *scenario, cast_t *out, const char **blamed, problem_t *problem);

/* The cast as it was before anybody was added. */
cast_t cast_founders(arena_t *arena, const cast_t *self);

/* How many agents an entry makes, and in how many processes they live. */
size_t entry_agent_count(const agent_entry_t *entry);
size_t entry_process_count(const agent_entry_t *entry);

/* NOBODY when there is none of that name. */
size_t cast_index(const cast_t *self, const char *name);

/* The same, with an error that suggests the nearest name. */
bool cast_find(const cast_t *self, const char *name, size_t *out, problem_t *problem);

/* The numbers of the agents that share a process with this one, itself included. False if it runs alone. */
bool actor_housemates(const actor_t *self, int64_t *first, int64_t *last);

/* A group is `all`, `team:NAME` or `role:NAME`. */
bool address_is_group(const char *address);

/* Whether `address` is the actor's name or one of its groups. */
bool actor_answers_to(const actor_t *self, const char *address);

/* False for an address that is no agent's name and no agent's group. */
bool cast_check_address(const cast_t *self, const char *address, problem_t *problem);
