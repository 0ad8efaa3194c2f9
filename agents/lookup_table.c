#include "agents/lookup_table.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 8 };

static lookup_slot_t *probe(const lookup_table_t *self, const char *first, const char *second)
{
    for (size_t i = XXH3_64bits_withSeed(first, strlen(first), XXH3_64bits(second, strlen(second)));; i++) {
        lookup_slot_t *slot = &self->slots[i & (self->capacity - 1)];
        if (!slot->first || (strcmp(slot->first, first) == 0 && strcmp(slot->second, second) == 0)) {
            return slot;
        }
    }
}

static void grow(lookup_table_t *self, arena_t *arena)
{
    lookup_table_t old = *self;
    self->capacity = old.capacity > 0 ? 4 * old.capacity : FIRST_CAPACITY;
    self->slots = ARENA_NEW(arena, lookup_slot_t, self->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].first) {
            *probe(self, old.slots[i].first, old.slots[i].second) = old.slots[i];
        }
    }
}

lookup_slot_t *lookup_table_slot(lookup_table_t *self, arena_t *arena, const char *first, const char *second)
{
    if (2 * self->used >= self->capacity) {
        grow(self, arena);
    }
    lookup_slot_t *slot = probe(self, first, second);
    if (!slot->first) {
        *slot = (lookup_slot_t){first, second};
        self->used++;
    }
    return slot;
}

void lookup_table_add(lookup_table_t *self, arena_t *arena, const char *first, const char *second, size_t place)
{
    lookup_slot_t *slot = lookup_table_slot(self, arena, first, second);
    slot->place = slot->count++ == 0 || place < slot->place ? place : slot->place;
}
