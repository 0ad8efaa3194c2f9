/* Finds agents by name and by group, in time that does not grow with the roster. */
#pragma once

#include <muster/cast.h>

/* As cast_index(), but not for a removed agent, and with an error that suggests the nearest name. */
bool roster_find(const cast_t *self, const char *name, size_t *out, problem_t *problem);

/* Whether an agent has that name, or ever had. */
bool roster_has_had(const cast_t *self, const char *name);

/* The place in the scenario of the entry of that name, or NOBODY. */
size_t roster_find_entry(const cast_t *self, const char *name);

/* The entry that makes, or has spawned, an agent of that name, or NOBODY. */
size_t roster_entry_of(const cast_t *self, const char *name, int64_t *number);

/* A group is `all`, `team:NAME` or `role:NAME`. */
bool address_is_group(const char *address);

/* Whether `address` is the agent's name or one of its groups. */
bool agent_answers_to(const actor_t *self, const char *address);

/* The same for a pattern, in whose name `*`, `?` and `[...]` match as they do in a shell. */
bool agent_matches(const actor_t *self, const char *pattern);

/* The indexes of a group's members, in order, which last until the roster changes. NULL if no entry is of that group.
 */
const size_t *roster_group(const cast_t *self, const char *address, size_t *count);

/* False for an address that is no agent's name and no agent's group. */
bool roster_check_address(const cast_t *self, const char *address, problem_t *problem);

/* The same for a scenario, which may also name a removed agent, or an entry's group that is empty for now. */
bool roster_check_planned_address(const cast_t *self, const char *address, problem_t *problem);

/* The same for a pattern. */
bool roster_check_pattern(const cast_t *self, const char *pattern, problem_t *problem);
