/* Finds a key that one map has twice. A small map allocates nothing, and a large one is sorted. */
#pragma once

#include "ontology/rules.h"

#include <muster/alloc.h>
#include <stdlib.h>

enum { KEY_SET_FEW = 48 };

typedef struct {
    bytes_t *keys;
    size_t count;
    uint64_t marks; /* one bit for each key, chosen by its length and its ends; only keys that share one can be equal */
    bytes_t repeated;
    bytes_t few[KEY_SET_FEW];
} key_set_t;

static inline void key_set_begin(key_set_t *self, size_t capacity)
{
    self->keys = capacity <= KEY_SET_FEW ? self->few : alloc_resize(NULL, capacity, sizeof(bytes_t));
    self->count = 0;
    self->marks = 0;
    self->repeated.data = NULL;
}

void key_set_compare(key_set_t *self, bytes_t key);
void key_set_sort(key_set_t *self);

static inline void key_set_add(key_set_t *self, bytes_t key)
{
    size_t ends = key.size ? (unsigned char)key.data[0] * 5U + (unsigned char)key.data[key.size - 1] * 11U : 0;
    uint64_t mark = UINT64_C(1) << ((ends + key.size) & 63);
    if (self->marks & mark) {
        key_set_compare(self, key);
    }
    self->marks |= mark;
    self->keys[self->count++] = key;
}

/* Frees the set. True if the map is `sound` in other respects, and no key was added twice. */
static inline bool key_set_finish(key_set_t *self, bool sound, rejection_t *rejection)
{
    if (self->keys != self->few) {
        key_set_sort(self);
        free(self->keys);
    }
    return sound && (!self->repeated.data || reject_repeated_key(rejection, self->repeated));
}
