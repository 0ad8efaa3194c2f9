/* The latest messages of a live run, for pages that ask now and then. A zeroed recent_t is empty and ready. */
#pragma once

#include <muster/message.h>

enum { RECENT_MESSAGES = 500, RECENT_MAX_BYTES = 64 << 10, RECENT_BOOKMARKS = 256 };

typedef struct {
    int64_t ids[RECENT_MESSAGES];
    buffer_t encoded[RECENT_MESSAGES];
    int64_t total;
} recent_ring_t;

/* How many had come, or been missed, when some page was last answered. */
typedef struct {
    int64_t id;
    int64_t totals[2];
    int64_t missed;
} recent_bookmark_t;

typedef struct {
    recent_ring_t rings[2]; /* those that are not routine, and all */
    int64_t last_id;
    int64_t missed; /* by the server itself */
    recent_bookmark_t bookmarks[RECENT_BOOKMARKS];
    size_t bookmark_count;
} recent_t;

/* `message` is encoded, and is decoded only if a page asks for it. A content above RECENT_MAX_BYTES is replaced by a
 * note of its size. */
void recent_add(recent_t *self, int64_t id, bytes_t message, bool is_routine);

void recent_miss(recent_t *self, int64_t count);

/* Adds `messages`, `last_id` and `missed` to `out`, for a page that has seen all up to `after`. */
void recent_since(recent_t *self, arena_t *arena, int64_t after, bool with_routine, value_t *out);

/* A list of every message that is held, by rising id. */
value_t recent_all(const recent_t *self, arena_t *arena);

void recent_release(recent_t *self);
