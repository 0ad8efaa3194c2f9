#include "viewer/recent.h"

#include "ontology/codec.h"

#include <muster/alloc.h>

static void keep(recent_ring_t *ring, int64_t id, bytes_t message)
{
    size_t slot = (size_t)(ring->total++ % RECENT_MESSAGES);
    buffer_t *encoded = &ring->encoded[slot];
    ring->ids[slot] = id;
    buffer_clear(encoded);
    if (message.size <= RECENT_MAX_BYTES) {
        buffer_append(encoded, message.data, message.size);
        return;
    }
    arena_t arena = {0};
    value_t whole = {0};
    codec_decode(&arena, message, &whole, &(problem_t){{0}});
    value_t note = value_with(&arena, (value_t){0}, "bytes_not_shown", value_int((int64_t)message.size));
    value_t brief = value_with(&arena, value_without(&arena, whole, "rejected"), "content", note);
    codec_encode(encoded, &brief);
    arena_release(&arena);
}

void recent_add(recent_t *self, int64_t id, bytes_t message, bool is_routine)
{
    self->last_id = id;
    if (!is_routine) {
        keep(&self->rings[0], id, message);
    }
    keep(&self->rings[1], id, message);
}

void recent_miss(recent_t *self, int64_t count)
{
    self->missed += count;
    self->last_id += count;
}

static const recent_bookmark_t *find_bookmark(const recent_t *self, int64_t id)
{
    for (size_t i = 0; i < RECENT_BOOKMARKS && i < self->bookmark_count; i++) {
        if (self->bookmarks[i].id == id) {
            return &self->bookmarks[i];
        }
    }
    return NULL;
}

void recent_since(recent_t *self, arena_t *arena, int64_t after, bool with_routine, value_t *out)
{
    const recent_ring_t *ring = &self->rings[with_routine];
    value_t *messages = ARENA_NEW(arena, value_t, RECENT_MESSAGES);
    size_t count = 0;
    for (int64_t i = ring->total > RECENT_MESSAGES ? ring->total - RECENT_MESSAGES : 0; i < ring->total; i++) {
        size_t slot = (size_t)(i % RECENT_MESSAGES);
        count += ring->ids[slot] > after &&
                 codec_decode(arena, buffer_bytes(&ring->encoded[slot]), &messages[count], &(problem_t){{0}});
    }
    /* A page that has just opened has missed nothing. If a page's bookmark has been overwritten, the count of missed
     * messages includes the routine ones. */
    const recent_bookmark_t *seen = find_bookmark(self, after);
    int64_t came = seen        ? ring->total - seen->totals[with_routine] + self->missed - seen->missed
                   : after > 0 ? self->last_id - after
                               : 0;
    if (!find_bookmark(self, self->last_id)) {
        self->bookmarks[self->bookmark_count++ % RECENT_BOOKMARKS] =
            (recent_bookmark_t){self->last_id, {self->rings[0].total, self->rings[1].total}, self->missed};
    }
    *out = value_with(arena, *out, "messages", value_list(messages, count));
    *out = value_with(arena, *out, "last_id", value_int(self->last_id));
    *out = value_with(arena, *out, "missed", value_int(came > (int64_t)count ? came - (int64_t)count : 0));
}

value_t recent_all(const recent_t *self, arena_t *arena)
{
    value_t *messages = ARENA_NEW(arena, value_t, COUNT_OF(self->rings) * RECENT_MESSAGES);
    size_t count = 0;
    const recent_ring_t *all = &self->rings[1];
    int64_t oldest = all->ids[all->total > RECENT_MESSAGES ? all->total % RECENT_MESSAGES : 0];
    for (const recent_ring_t *ring = self->rings; ring <= all; ring++) {
        for (int64_t i = ring->total > RECENT_MESSAGES ? ring->total - RECENT_MESSAGES : 0; i < ring->total; i++) {
            size_t slot = (size_t)(i % RECENT_MESSAGES);
            count += (ring == all || ring->ids[slot] < oldest) &&
                     codec_decode(arena, buffer_bytes(&ring->encoded[slot]), &messages[count], &(problem_t){{0}});
        }
    }
    return value_list(messages, count);
}

void recent_release(recent_t *self)
{
    for (size_t i = 0; i < RECENT_MESSAGES; i++) {
        buffer_release(&self->rings[0].encoded[i]);
        buffer_release(&self->rings[1].encoded[i]);
    }
}
