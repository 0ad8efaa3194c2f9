/* Room for the envelopes that last only one round: percepts, and what loaded agents send to the environment. They then
 * lie in the order in which they are read, which in a crowd is much faster than malloc(). Each thread has its own pool.
 * A zeroed pool_t is ready. */
#pragma once

#include <stddef.h>

typedef struct {
    char *next;
    size_t left;
    char **blocks;
    size_t used_count; /* in this round */
    size_t most_used;  /* in any round since the last trim */
    size_t count;
    size_t capacity;
    char padding[72]; /* keeps two threads off one cache line */
} pool_t;

/* NULL for a size that is better served by malloc(). */
void *pool_take(pool_t *self, size_t size);

/* Takes back all room, and keeps the blocks. */
void pool_reset(pool_t *self);

/* After a reset: frees the blocks that no round has needed since the last trim. */
void pool_trim(pool_t *self);

void pool_release(pool_t *self);
