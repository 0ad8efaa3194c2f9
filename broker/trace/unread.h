/* The encoded messages that may have reached one agent, until a recorded turn reads them. A zeroed unread_t is empty.
 */
#pragma once

#include <muster/buffer.h>
#include <stdint.h>

typedef struct {
    struct unread_message *items;
    size_t count, capacity;
    size_t taken_count; /* of those items, which are empty */
    bool is_unsorted;
} unread_t;

/* Returns the buffer to fill, which lasts until the next call. */
buffer_t *unread_add(unread_t *self, int64_t id);

/* The caller releases it. It is empty if there is no such message. */
buffer_t unread_take(unread_t *self, int64_t id);

void unread_release(unread_t *self);
