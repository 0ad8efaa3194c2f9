/* How a scenario's entries become a roster and its processes, and what the broker checks against it. */
#pragma once

#include <muster/cast.h>

/* Expands each entry's `count`. On failure `blamed` is the entry at fault, or its key. */
bool roster_build(arena_t *arena, const scenario_t *scenario, cast_t *out, const char **blamed, problem_t *problem);

/* The roster without the agents that were added during the run. */
cast_t roster_initial(arena_t *arena, const cast_t *self);

/* How many agents an entry makes, and in how many processes they live. */
size_t entry_agent_count(const agent_entry_t *entry);
size_t entry_process_count(const agent_entry_t *entry);

/* The name of the agent at `place` among an entry's, counted from 0. */
const char *entry_agent_name(arena_t *arena, const char *entry_name, const agent_entry_t *entry, size_t place);

/* The numbers of the agents that share a process with this one, itself included. False if it runs alone. */
bool roster_process_range(const actor_t *self, int64_t *first, int64_t *last);

/* False for an address that is no agent's name and no agent's group. */
bool roster_check_address(const cast_t *self, const char *address, problem_t *problem);

/* As cast_index(), with an error that suggests the nearest name. */
bool roster_find(const cast_t *self, const char *name, size_t *out, problem_t *problem);

/* A group is `all`, `team:NAME` or `role:NAME`. */
bool address_is_group(const char *address);

/* Whether `address` is the agent's name or one of its groups. */
bool agent_answers_to(const actor_t *self, const char *address);
