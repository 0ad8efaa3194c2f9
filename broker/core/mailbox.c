#include "broker/core/mailbox.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

envelope_t *envelope_new(int64_t id, bytes_t encoded, bool perishable)
{
    envelope_t *self = alloc_resize(NULL, 1, sizeof *self + encoded.size);
    *self = (envelope_t){1, id, perishable, encoded.size};
    memcpy(self->data, encoded.data, encoded.size);
    return self;
}

envelope_t *envelope_hold(envelope_t *self)
{
    self->holders++;
    return self;
}

void envelope_drop(envelope_t *self)
{
    if (self && --self->holders == 0) {
        free(self);
    }
}

bool mailbox_has_room(const mailbox_t *self, const envelope_t *envelope, size_t max_count)
{
    return self->count < max_count && self->bytes + envelope->size <= MAILBOX_MAX_BYTES;
}

void mailbox_add(mailbox_t *self, envelope_t *envelope)
{
    if (self->count == self->capacity) {
        self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    }
    self->items[self->count++] = envelope_hold(envelope);
    self->bytes += envelope->size;
}

static void drop_where(mailbox_t *self, size_t oldest, bool perishable)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        envelope_t *envelope = self->items[i];
        if (i < oldest || (perishable && envelope->perishable)) {
            self->bytes -= envelope->size;
            envelope_drop(envelope);
        } else {
            self->items[kept++] = envelope;
        }
    }
    self->count = kept;
}

void mailbox_drop_oldest(mailbox_t *self, size_t count)
{
    drop_where(self, count, false);
}

void mailbox_drop_perishable(mailbox_t *self)
{
    drop_where(self, 0, true);
}

void mailbox_release(mailbox_t *self)
{
    drop_where(self, self->count, false);
    free(self->items);
    *self = (mailbox_t){0};
}
