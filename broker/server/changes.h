/* Changes from outside the run: commands, agents that are marked down, the outcomes of outside calls, and the
 * answers of agents that are not deterministic. Each is journaled before it applies, and the same code applies it again
 * in a recovery or a replay. Scenario, seed and journal thus determine the run. */
#pragma once

#include "broker/server/checkpoint.h"
#include "broker/server/dispatch.h"

typedef struct {
    broker_t *broker;
    run_t *run;
    journal_t *journal;
    mark_t *mark;
    receipts_t *receipts;
    tracing_t *tracing;
    checkpoint_t *checkpoint;
    const sessions_t *sessions;
    dispatch_t *dispatch;
} changes_t;

/* Journals `entry` as of this moment, then applies it. False, with nothing applied, if it cannot be journaled. An
 * event that is refused leaves its cause in the receipt for `entry.id`. */
bool changes_submit(changes_t *self, journal_entry_t entry, problem_t *problem);

/* Journals an answer that the broker has already accepted. */
bool changes_keep_answer(changes_t *self, const char *agent, bytes_t frame, problem_t *problem);

/* Journals the outcome of an open outside call (ontology/outcome.h), and then gives it to the broker. */
bool changes_answer_call(changes_t *self, int64_t id, bytes_t outcome, problem_t *problem);

/* Before a command is acknowledged: makes a durable journal outlast the machine, with the tick that the run is at. */
bool changes_secure(changes_t *self, problem_t *problem);

/* Applies the entries of an earlier environment, or of the trace being replayed, whose moment has come. */
void changes_apply_due(changes_t *self);
