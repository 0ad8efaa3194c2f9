/* Numbers keys from 0, in the order in which they first come. A key is some bytes under a tag. It starts zeroed. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <stdint.h>

#define CODE_NONE SIZE_MAX

typedef struct {
    bytes_t bytes; /* a terminated copy */
    uint32_t tag;
    uint32_t hash;
} code_key_t;

typedef struct {
    code_key_t *keys;
    size_t count, capacity;
    uint32_t *slots; /* each a code plus 1, or 0 */
    size_t slot_count;
    size_t bytes; /* of all keys */
    arena_t arena;
} codes_t;

/* The first gives CODE_NONE for a new key, and the second the next code. */
size_t codes_find(const codes_t *self, uint32_t tag, bytes_t bytes);
size_t codes_add(codes_t *self, uint32_t tag, bytes_t bytes);

/* It can then be used again. */
void codes_release(codes_t *self);
