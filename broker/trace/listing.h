/* Finds an agent's role and team from its name alone, whether it is alive, removed or not yet born. */
#pragma once

#include "concepts/listing.h"

/* A run's entries, in the order of their names. */
typedef struct {
    const listed_entry_t *items;
    size_t count;
} listing_t;

/* The copy borrows the strings of `entries`. */
listing_t listing_sort(arena_t *arena, const listed_entry_t *entries, size_t count);

/* The entry that has or may spawn an agent of this name, or NULL. `number` is 0 if the entry has no count. */
const listed_entry_t *listing_find(listing_t self, const char *name, int64_t *number);

/* An entry's agent of that number, as an entry without a count. */
listed_entry_t listing_agent(arena_t *arena, const listed_entry_t *entry, int64_t number);

enum { LISTING_SAMPLED = 100 };

/* The names of each entry's first LISTING_SAMPLED agents and of its last, and then of its groups. */
const char **listing_sample(listing_t self, arena_t *arena, size_t *count);
