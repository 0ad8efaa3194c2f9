/* The state of a run as a snapshot holds it: a few counters, and the `contents`, which grow with the run. Those are
 * written and read an agent at a time, so that they never take more memory than their bytes. */
#pragma once

#include "broker/core/broker.h"
#include "concepts/state.h"
#include "ontology/unpack.h"

/* Both only between ticks. The result of the first borrows from the broker. */
saved_state_t state_save(const broker_t *self, arena_t *arena);
void state_write_contents(const broker_t *self, buffer_t *out);

/* As strict as for a message, except that the absent fields may grow in number with the input, as they do with a run.
 */
void state_begin_reading(unpacker_t *unpacker, arena_t *arena, bytes_t encoded, problem_t *problem);

/* Extends a roster of the initial agents with those that came later, and marks those that were removed. */
bool state_load_roster(plan_t *plan, const saved_snapshot_t *saved, problem_t *problem);

/* Then this loads into a new broker, which can only be destroyed if this fails. It returns the world's state for its
 * load(), as a struct of `type` in `arena`, or NULL. */
const void *state_load(broker_t *self, const saved_snapshot_t *saved, arena_t *arena, const type_t *type,
                       problem_t *problem);
