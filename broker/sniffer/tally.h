/* Counts messages by agent, subject and performative. A zeroed tally_t is empty and ready. */
#pragma once

#include <muster/message.h>

typedef struct {
    struct tally_row *rows; /* in the order of their names */
    size_t count;
    size_t capacity;
} tally_table_t;

typedef struct {
    int64_t messages;
    tally_table_t agents, subjects, performatives;
} tally_t;

void tally_add(tally_t *self, const message_t *message);

/* {messages, agents: {NAME: {sent, received}}, subjects: {NAME: N}, performatives: {NAME: N}}, the busiest first. A
 * message to a group is received by the group. It borrows from the tally, which must not grow afterwards. */
value_t tally_value(tally_t *self, arena_t *arena);

void tally_release(tally_t *self);
