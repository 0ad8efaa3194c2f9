/* Room for the envelopes that last only one round: percepts, and what loaded agents send to the environment. They then
 * lie in the order in which they are read, which in a crowd is much faster than malloc(). Each thread has its own pool,
 * and all take their blocks from one stock, so the room is the same however the threads share the work. */
#pragma once

#include <stddef.h>

typedef struct pool_stock pool_stock_t;

typedef struct {
    pool_stock_t *stock;
    char *next;
    size_t left;
    char padding[104]; /* keeps two threads off one cache line */
} pool_t;

pool_stock_t *pool_stock_new(void);

/* NULL for a size that is better served by malloc(). */
void *pool_take(pool_t *self, size_t size);

/* Shortens the room that was taken last by its final `size` bytes, which begin at a multiple of 8. */
static inline void pool_give_back(pool_t *self, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    self->next -= size;
    self->left += size;
}

/* Takes back all room from the stock's pools, and keeps the blocks. */
void pool_stock_reset(pool_stock_t *self, pool_t *pools, size_t count);

/* After a reset: frees the blocks that no round has needed since the last trim. */
void pool_stock_trim(pool_stock_t *self);

/* After a reset: gives a large stock back to the system. */
void pool_stock_shed(pool_stock_t *self);

void pool_stock_destroy(pool_stock_t **self);
