/* A message is encoded once, and shared by every mailbox that it is in. A zeroed mailbox_t is empty and ready. */
#pragma once

#include <muster/buffer.h>
#include <stdint.h>

enum { MAILBOX_MAX_BYTES = 16 << 20 };

typedef struct {
    size_t holders;
    int64_t id;
    bool perishable; /* a percept, which is of no use later */
    size_t size;
    char data[];
} envelope_t;

/* The caller is its first holder. */
envelope_t *envelope_new(int64_t id, bytes_t encoded, bool perishable);
envelope_t *envelope_hold(envelope_t *self);
void envelope_drop(envelope_t *self); /* takes NULL too */

static inline bytes_t envelope_bytes(const envelope_t *self)
{
    return (bytes_t){self->data, self->size};
}

typedef struct {
    envelope_t **items; /* oldest first */
    size_t count;
    size_t capacity;
    size_t bytes;
} mailbox_t;

bool mailbox_has_room(const mailbox_t *self, const envelope_t *envelope, size_t max_count);
void mailbox_add(mailbox_t *self, envelope_t *envelope);
void mailbox_drop_oldest(mailbox_t *self, size_t count);
void mailbox_drop_perishable(mailbox_t *self);
void mailbox_release(mailbox_t *self);
