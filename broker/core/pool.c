#include "broker/core/pool.h"

#include <muster/alloc.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 32 << 10, LARGEST_BYTES = BLOCK_BYTES / 8, ALIGNMENT = 8 };

void *pool_take(pool_t *self, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > LARGEST_BYTES) {
        return NULL;
    }
    if (size > self->left) {
        if (self->used_count == self->count) {
            self->blocks = alloc_reserve(self->blocks, &self->capacity, self->count + 1, sizeof *self->blocks);
            self->blocks[self->count++] = alloc_resize(NULL, BLOCK_BYTES, 1);
        }
        self->next = self->blocks[self->used_count++];
        self->left = BLOCK_BYTES;
    }
    self->next += size;
    self->left -= size;
    return self->next - size;
}

void pool_reset(pool_t *self)
{
    self->most_used = self->used_count > self->most_used ? self->used_count : self->most_used;
    self->used_count = self->left = 0;
}

void pool_trim(pool_t *self)
{
    while (self->count > self->most_used) {
        free(self->blocks[--self->count]);
    }
    self->most_used = 0;
}

void pool_release(pool_t *self)
{
    self->most_used = 0;
    pool_trim(self);
    free(self->blocks);
}
