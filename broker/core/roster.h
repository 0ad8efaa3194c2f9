/* The list of a run's agents, as it grows and shrinks. */
#pragma once

#include "broker/core/addresses.h"
#include "broker/core/entries.h"

/* Lists the agents of the entries that were not added during a run. On failure `blamed` is the entry at fault. Close
 * it in either case. */
bool roster_open(cast_t *self, const scenario_t *scenario, const char **blamed, problem_t *problem);
void roster_close(cast_t *self);

/* Points the agents at another scenario, which has their entries in the same places. */
void roster_bind(cast_t *self, const scenario_t *scenario);

/* Appends the agents of one entry. After a failure, or to undo it, cut the roster back to its earlier count. */
bool roster_add(cast_t *self, size_t entry, problem_t *problem);
void roster_cut(cast_t *self, size_t count);

/* Names one more agent of an entry that has a count, and gives it the lowest free index. NOBODY on failure. */
size_t roster_spawn(cast_t *self, size_t entry, problem_t *problem);

/* A spawned or removed agent joins or leaves its groups. A removed one that was spawned also frees its index. */
void roster_settle(cast_t *self, size_t agent);

/* How many numbers beyond its count an entry has used, and whether any entry has. */
int64_t roster_spawned_count(const cast_t *self, size_t entry);
bool roster_has_spawned(const cast_t *self);

/* For a snapshot: restores such a count, and then each agent after the initial ones, in the order of their indexes.
 * With no name, the roster only grows to that index. */
void roster_restore_spawned(cast_t *self, size_t entry, int64_t count);
bool roster_restore(cast_t *self, const char *name, size_t agent, problem_t *problem);
