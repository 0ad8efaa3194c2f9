/* Runs beside a broker that starts from a trace's snapshot: hands it the trace's journal, and compares what it does
 * with what was recorded. The functions that check do nothing when `self` is NULL. */
#pragma once

#include "broker/core/broker.h"
#include "broker/trace/reader.h"

typedef struct replayer replayer_t;

replayer_t *replayer_open(const char *path, const broker_t *broker, problem_t *problem);

/* A change of `trace` with its paths made absolute again. */
trace_change_t replayer_restore_change(const trace_t *trace, arena_t *arena, trace_change_t change);

/* The next change of the present tick, or NULL. It lasts until the tick ends. */
const trace_change_t *replayer_peek(const replayer_t *self);
void replayer_pop(replayer_t *self);

void replayer_check_message(replayer_t *self, bytes_t annotated);
void replayer_check_memory(replayer_t *self, size_t agent);

/* Call it when a tick has ended. It compares the digest, or the metrics if the trace's digest has an older
 * definition. */
void replayer_check_tick(replayer_t *self);

/* Between ticks: whether the trace has no more whole ticks. */
bool replayer_is_over(const replayer_t *self);

/* How the run differs, or NULL. A memory, a metric or a digest that differs is not reported until `at_end`, or until a
 * message differs too, since the message is what a user can follow. */
const char *replayer_verdict(replayer_t *self, bool at_end);

void replayer_destroy(replayer_t **self);
