#include "broker/trace/unread.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct unread_message {
    int64_t id;
    buffer_t encoded;
} item_t;

static int compare_ids(const void *a, const void *b)
{
    int64_t ids[] = {((const item_t *)a)->id, ((const item_t *)b)->id};
    return (ids[0] > ids[1]) - (ids[0] < ids[1]);
}

buffer_t *unread_add(unread_t *self, int64_t id)
{
    self->is_unsorted |= self->count > 0 && id < self->items[self->count - 1].id;
    self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count] = (item_t){.id = id};
    return &self->items[self->count++].encoded;
}

static void close_gaps(unread_t *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->items[kept] = self->items[i];
        kept += self->items[i].encoded.size > 0;
    }
    self->count = kept;
    self->taken_count = 0;
}

buffer_t unread_take(unread_t *self, int64_t id)
{
    if (self->is_unsorted) {
        qsort(self->items, self->count, sizeof *self->items, compare_ids);
        self->is_unsorted = false;
    }
    item_t *found = self->count ? bsearch(&(item_t){id}, self->items, self->count, sizeof *found, compare_ids) : NULL;
    if (!found) {
        return (buffer_t){0};
    }
    buffer_t taken = found->encoded;
    found->encoded = (buffer_t){0};
    if (++self->taken_count > self->count / 2) {
        close_gaps(self);
    }
    return taken;
}

void unread_release(unread_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        buffer_release(&self->items[i].encoded);
    }
    free(self->items);
}
