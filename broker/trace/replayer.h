/* Runs beside a broker that follows a trace, as its plan's `following` says: hands it the trace's journal, and compares
 * what it does with what was recorded. A replay fails where it differs. A fork goes on from there, with the trace's
 * commands and no more of its answers. All that must survive a checkpoint is kept in the plan.
 *
 * Every function but the first two does nothing when `self` is NULL. */
#pragma once

#include "broker/core/broker.h"
#include "broker/trace/reader.h"

typedef struct replayer replayer_t;

replayer_t *replayer_open(const broker_t *broker, problem_t *problem);

/* A change of `trace` with its paths made absolute again. */
trace_change_t replayer_restore_change(const trace_t *trace, arena_t *arena, trace_change_t change);

/* The next change whose moment has come, or NULL. It lasts until the next call. Ask whenever a round has opened or the
 * broker has come to rest, until there is none. */
const trace_change_t *replayer_take(replayer_t *self);

/* Tells the user that the run has refused a change which it took. */
void replayer_note_refusal(const replayer_t *self, const problem_t *cause);

/* For an event that is not the trace's: notes if it changes what agents are configured with. */
void replayer_note_command(replayer_t *self, const event_t *event);

/* Whether it still wants to see the messages. */
bool replayer_compares(const replayer_t *self);

void replayer_check_message(replayer_t *self, bytes_t annotated);
void replayer_check_memory(replayer_t *self, size_t agent);

/* Call it when a tick has ended. It compares the digest, or the metrics if the trace's digest has an older
 * definition. */
void replayer_check_tick(replayer_t *self);

/* Between ticks: whether a replay has no more whole ticks to follow. */
bool replayer_is_over(const replayer_t *self);

/* How a replay differs, or why the trace cannot be read; or NULL. A memory, a metric or a digest that differs is not
 * reported until `at_end`, or until a message differs too, since the message is what a user can follow. */
const char *replayer_verdict(replayer_t *self, bool at_end);

void replayer_destroy(replayer_t **self);
