#include "broker/table/codes.h"

#include "ontology/cursor.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <xxhash.h>

enum { FIRST_SLOTS = 64 };

static code_key_t key_of(uint32_t tag, bytes_t bytes)
{
    return (code_key_t){bytes, tag, (uint32_t)XXH3_64bits_withSeed(bytes.data, bytes.size, tag)};
}

/* The slot that has the key, or the free one where it belongs. */
static uint32_t *slot_of(const codes_t *self, const code_key_t *key)
{
    for (size_t place = key->hash;; place++) {
        uint32_t *slot = &self->slots[place & (self->slot_count - 1)];
        const code_key_t *held = *slot ? &self->keys[*slot - 1] : NULL;
        if (!held || (held->hash == key->hash && held->tag == key->tag && held->bytes.size == key->bytes.size &&
                      bytes_are_same(held->bytes.data, key->bytes.data, key->bytes.size))) {
            return slot;
        }
    }
}

static void grow(codes_t *self)
{
    free(self->slots);
    self->slot_count = self->slot_count ? 2 * self->slot_count : FIRST_SLOTS;
    self->slots = alloc_zeroed(self->slot_count, sizeof *self->slots);
    for (size_t i = 0; i < self->count; i++) {
        *slot_of(self, &self->keys[i]) = (uint32_t)i + 1;
    }
}

size_t codes_find(const codes_t *self, uint32_t tag, bytes_t bytes)
{
    code_key_t key = key_of(tag, bytes);
    return self->count > 0 ? (size_t)*slot_of(self, &key) - 1 : CODE_NONE;
}

size_t codes_add(codes_t *self, uint32_t tag, bytes_t bytes)
{
    if (2 * self->count >= self->slot_count) {
        grow(self);
    }
    code_key_t key = key_of(tag, bytes);
    uint32_t *slot = slot_of(self, &key);
    if (!*slot) {
        key.bytes.data = arena_copy(&self->arena, bytes.data, bytes.size);
        self->keys = alloc_reserve(self->keys, &self->capacity, self->count + 1, sizeof key);
        self->keys[self->count++] = key;
        self->bytes += bytes.size;
        *slot = (uint32_t)self->count;
    }
    return *slot - 1;
}

void codes_release(codes_t *self)
{
    free(self->keys);
    free(self->slots);
    arena_release(&self->arena);
    *self = (codes_t){0};
}
