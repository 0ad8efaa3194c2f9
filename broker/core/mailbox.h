/* The messages that wait for one agent. A zeroed mailbox_t is empty and ready. */
#pragma once

#include "broker/core/envelope.h"

enum { MAILBOX_MAX_BYTES = 16 << 20 };

typedef struct {
    envelope_t **items; /* oldest first */
    uint32_t count;
    uint32_t capacity;
    size_t bytes;
    struct tally *tally; /* NULL until shares.c needs it */
} mailbox_t;

bool mailbox_has_room(const mailbox_t *self, const envelope_t *envelope, size_t max_count);
void mailbox_grow(mailbox_t *self);
void mailbox_add(mailbox_t *self, envelope_t *envelope);
void mailbox_drop_oldest(mailbox_t *self, size_t count);
void mailbox_drop_perishable(mailbox_t *self);
void mailbox_release(mailbox_t *self);
