/* Reads one agent's turns from a trace, each with all that the agent was given and all that it answered. */
#pragma once

#include "broker/core/broker.h"
#include "broker/trace/reader.h"

typedef struct {
    int64_t tick;
    int64_t round;
    bool first;
    bool revised;  /* a setting or its team has changed since the turn before */
    bool was_down; /* at some time since the turn before */
    value_t inbox;
    value_t memory;
    value_t outbox; /* as stamped, with nil in place of a message that was ill-typed */
    value_t next_memory;
} recorded_turn_t;

typedef struct turn_reader turn_reader_t;

/* `broker` holds the trace's snapshot. Recorded changes, births and removals are applied to its plan as the trace is
 * read, but its world never steps. On success its roster has the agent, even one that came later. `name` must outlast
 * the reader. */
turn_reader_t *turn_reader_open(const char *path, broker_t *broker, const char *name, problem_t *problem);

/* TRACE_TICK gives the next turn, which lasts until the next call. At the end of the trace or of the agent, or at
 * `end_tick`, `out` has only `tick` and `was_down`. */
trace_result_t turn_reader_next(turn_reader_t *self, int64_t end_tick, recorded_turn_t *out, problem_t *problem);

void turn_reader_destroy(turn_reader_t **self);
