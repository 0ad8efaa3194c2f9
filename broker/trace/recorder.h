/* Writes a trace. Each tick is in the file as soon as it ends, so a crash costs no more than the tick under way. */
#pragma once

#include "broker/core/broker.h"
#include "broker/trace/writer.h"
#include "concepts/trace.h"

typedef struct recorder recorder_t;

/* `broker` must be between ticks. */
recorder_t *recorder_open(const char *path, const broker_t *broker, trace_place_t place, problem_t *problem);

/* Each copies what it is given, and does nothing when `self` is NULL. */
void recorder_add_message(recorder_t *self, bytes_t annotated);
void recorder_add_turn(recorder_t *self, size_t agent);
void recorder_add_memory(recorder_t *self, size_t agent);
void recorder_add_change(recorder_t *self, const trace_change_t *change);
void recorder_add_fault(recorder_t *self, const fault_t *fault);

/* The same for the broker's `born` and `removed`, as they are about to be settled. */
void recorder_add_turnover(recorder_t *self);

/* Between ticks: writes what has happened since the last call, if anything has. */
bool recorder_flush(recorder_t *self, problem_t *problem);

trace_place_t recorder_place(const recorder_t *self);

/* Writes the last record and the index. */
bool recorder_finish(recorder_t *self, problem_t *problem);

void recorder_destroy(recorder_t **self);
