#include "broker/core/pool.h"

#include <malloc.h>
#include <muster/alloc.h>
#include <pthread.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 32 << 10, LARGEST_BYTES = BLOCK_BYTES / 8, ALIGNMENT = 8 };

enum { MANY_BLOCKS = (16 << 20) / BLOCK_BYTES }; /* less memory is not worth giving back and taking again */

struct pool_stock {
    pthread_mutex_t lock;
    char **blocks;
    size_t used_count; /* in this round */
    size_t most_used;  /* in any round since the last trim */
    size_t count;
    size_t capacity;
};

pool_stock_t *pool_stock_new(void)
{
    pool_stock_t *self = alloc_zeroed(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

static char *take_block(pool_stock_t *self)
{
    pthread_mutex_lock(&self->lock);
    if (self->used_count == self->count) {
        self->blocks = alloc_reserve(self->blocks, &self->capacity, self->count + 1, sizeof *self->blocks);
        self->blocks[self->count++] = alloc_resize(NULL, BLOCK_BYTES, 1);
        if (self->count % MANY_BLOCKS == 0) {
            malloc_trim(0); /* this thread cannot use what was freed in another's heap */
        }
    }
    char *block = self->blocks[self->used_count++];
    pthread_mutex_unlock(&self->lock);
    return block;
}

void *pool_take(pool_t *self, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > LARGEST_BYTES) {
        return NULL;
    }
    if (size > self->left) {
        self->next = take_block(self->stock);
        self->left = BLOCK_BYTES;
    }
    self->next += size;
    self->left -= size;
    return self->next - size;
}

void pool_stock_reset(pool_stock_t *self, pool_t *pools, size_t count)
{
    self->most_used = self->used_count > self->most_used ? self->used_count : self->most_used;
    self->used_count = 0;
    for (size_t i = 0; i < count; i++) {
        pools[i].left = 0;
    }
}

static void keep_only(pool_stock_t *self, size_t count)
{
    while (self->count > count) {
        free(self->blocks[--self->count]);
    }
    self->most_used = 0;
}

void pool_stock_trim(pool_stock_t *self)
{
    keep_only(self, self->most_used);
}

void pool_stock_shed(pool_stock_t *self)
{
    if (self->count >= MANY_BLOCKS) {
        keep_only(self, 0);
        malloc_trim(0);
    }
}

void pool_stock_destroy(pool_stock_t **self)
{
    keep_only(*self, 0);
    pthread_mutex_destroy(&(*self)->lock);
    free((*self)->blocks);
    free(*self);
    *self = NULL;
}
