#include "broker/core/mailbox.h"

#include <muster/alloc.h>
#include <stdlib.h>

bool mailbox_has_room(const mailbox_t *self, const envelope_t *envelope, size_t max_count)
{
    return self->count < max_count && self->bytes + envelope->size <= MAILBOX_MAX_BYTES;
}

void mailbox_grow(mailbox_t *self)
{
    self->capacity = self->capacity ? 2 * self->capacity : 3; /* the smallest allocation holds three */
    self->items = alloc_resize(self->items, self->capacity, sizeof(envelope_t *));
}

void mailbox_add(mailbox_t *self, envelope_t *envelope)
{
    if (self->count == self->capacity) {
        mailbox_grow(self);
    }
    self->items[self->count++] = envelope_hold(envelope);
    self->bytes += envelope->size;
}

static void drop_where(mailbox_t *self, size_t oldest, bool perishable)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        envelope_prefetch_ahead(self->items, i, self->count);
        envelope_t *envelope = self->items[i];
        if (i < oldest || (perishable && envelope->perishable)) {
            self->bytes -= envelope->size;
            envelope_drop(envelope);
        } else {
            self->items[kept++] = envelope;
        }
    }
    self->count = kept;
    if (self->tally) {
        free(self->tally);
        self->tally = NULL;
    }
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
