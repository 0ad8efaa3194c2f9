/* The frames that make an agent a function of (configuration, memory, turn). Those that write append to `out`. */
#pragma once

#include "broker/core/broker.h"
#include "ontology/frame.h"

void turns_write_welcome(const broker_t *self, size_t index, buffer_t *out);

/* One welcome for the process that hosts this agent and the others that are named. */
void turns_write_shared_welcome(const broker_t *self, size_t index, const char *process, const char **names,
                                size_t count, buffer_t *out);

typedef enum { TURN_PLAIN, TURN_WITH_MEMORY, TURN_RESTARTED /* has the memory too */ } turn_form_t;

/* What an agent is given in one turn. It borrows. */
typedef struct {
    int64_t tick;
    int64_t round;
    uint64_t stem; /* of the agent's random keys */
    bool first;
    envelope_t *const *inbox;
    size_t inbox_count;
    bytes_t encoded_inbox; /* in place of those two, unless it is empty */
    bytes_t memory;
} turn_input_t;

/* The agent's turn in the open round; the same however often it is asked for. */
turn_input_t turns_input(const broker_t *self, size_t index);

/* Returns the encoded inbox, within `out`. */
bytes_t turns_write_turn(const turn_input_t *turn, int64_t epoch, turn_form_t form, buffer_t *out);
