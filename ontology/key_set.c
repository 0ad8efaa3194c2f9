#include "ontology/key_set.h"

void key_set_compare(key_set_t *self, bytes_t key)
{
    for (size_t i = 0; self->keys == self->few && !self->repeated.data && i < self->count; i++) {
        if (self->keys[i].size == key.size && memcmp(self->keys[i].data, key.data, key.size) == 0) {
            self->repeated = key;
        }
    }
}

static int by_bytes(const void *first, const void *second)
{
    const bytes_t *a = first;
    const bytes_t *b = second;
    int order = memcmp(a->data, b->data, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

void key_set_sort(key_set_t *self)
{
    qsort(self->keys, self->count, sizeof *self->keys, by_bytes);
    for (size_t i = 1; i < self->count && !self->repeated.data; i++) {
        if (bytes_equal(self->keys[i - 1], self->keys[i])) {
            self->repeated = self->keys[i];
        }
    }
}
