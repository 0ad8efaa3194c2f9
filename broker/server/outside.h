/* All that comes from outside the run goes through the journal first, and is applied by the same code whether it is
 * new or replayed. Scenario, seed and journal thus determine the run. */
#pragma once

#include "broker/server/shared.h"

/* Journals `entry` as of this moment, then applies it. False, with nothing applied, if it cannot be journaled. An
 * event that is refused leaves its cause in the receipt for `entry.id`. */
bool outside_submit(server_t *self, journal_entry_t entry, problem_t *problem);

/* Journals an answer that has been accepted from an agent that is not deterministic. */
bool outside_keep_answer(server_t *self, const seat_t *seat, bytes_t frame, problem_t *problem);

/* Applies the entries of an earlier process, or of the trace being replayed, whose moment has come. */
void outside_replay_due(server_t *self);

/* NULL when no recent command had that id. */
receipt_t *outside_receipt(server_t *self, const char *id);

/* Replaces the oldest if need be. */
receipt_t *outside_new_receipt(server_t *self, const char *id);

void outside_release(server_t *self);
