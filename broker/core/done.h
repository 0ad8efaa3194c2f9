/* Reads an agent's `done` frame. Its keys may come in any order. */
#pragma once

#include "broker/core/broker.h"

/* An answer that has been read, but has had no effect yet. It borrows from the frame. */
typedef struct {
    int64_t epoch, tick, round;
    response_t response; /* its memory is still as it was sent */
} done_t;

/* A message that is ill-typed becomes a rejected draft, so that it does not cost the whole turn. After true, the caller
 * must pass `out` to one of the next two functions. */
bool done_read(broker_t *broker, size_t index, bytes_t encoded, done_t *out, problem_t *problem);

/* Keeps an awaited agent's answer for the end of the round. If its memory is invalid or too large, the answer is
 * discarded, and the agent is still awaited. */
bool done_accept(broker_t *broker, size_t index, done_t *self, problem_t *problem);

void done_discard(done_t *self);

/* Reads and accepts a frame, whichever turn it names. */
bool broker_answer(broker_t *broker, size_t index, bytes_t encoded, problem_t *problem);

/* Checks an encoded memory, and makes it canonical, in `spare` if need be. */
bool done_check_memory(const plan_t *plan, bytes_t *memory, buffer_t *spare, problem_t *problem);

/* The frame with its outbox and its memory as values, to be compared with another answer. NULL on failure. */
const wire_done_t *done_to_values(arena_t *arena, bytes_t encoded, problem_t *problem);
