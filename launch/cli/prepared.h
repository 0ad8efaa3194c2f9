/* A run as the environment program has checked and prepared it, since only that program knows the worlds. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/command.h"

/* Runs the environment program with `words`, which end with NULL, and reads what it prints. It reports its own errors.
 * Returns an exit status. */
int prepared_ask(call_t *call, const char *const *words, const link_prepared_t **out);

/* The same for a file, with the call's --seed, --set, --trust and --agent. `kind` is scenario, snapshot or trace. */
int prepared_from_file(call_t *call, const char *kind, const char *path, const link_prepared_t **out);

/* The same for the two halves of a fork, with --at and --answer too: `kind` is past, or else fork, with the snapshot
 * that the replay of the past has left. */
int prepared_from_state(call_t *call, const char *kind, const char *path, const char *state,
                        const link_prepared_t **out);

/* Checks that the program of every agent that the supervisor would start, now or later, is there. */
bool prepared_check_programs(arena_t *arena, const link_prepared_t *prepared, problem_t *problem);

/* The same without the entries that have a budget or a sandbox. If one of those cannot start, that is a fault. */
bool prepared_check_needed_programs(arena_t *arena, const link_prepared_t *prepared, problem_t *problem);

/* Gives the checkpoint's memory back to the system, which its arena would do only when the run is over. The checkpoint
 * must not be read afterwards. */
void prepared_drop_checkpoint(const link_prepared_t *prepared);
