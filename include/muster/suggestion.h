/* Finds what a misspelt word meant. Start from `{.word = ...}` and offer it each valid word. */
#pragma once

#include <muster/export.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *word;
    const char *nearest;
    size_t distance;
    char hint[160];
} suggestion_t;

void suggestion_offer(suggestion_t *self, const char *candidate) MUSTER_PREFIXED(suggestion_offer);
void suggestion_offer_each(suggestion_t *self, const char *const *candidates, size_t count)
    MUSTER_PREFIXED(suggestion_offer_each);

/* ` (did you mean "x"?)`, or "" when nothing offered was close. */
const char *suggestion_hint(suggestion_t *self) MUSTER_PREFIXED(suggestion_hint);

/* Whether `word` is so close to `other` that it can be refused as a misspelling, which is closer than for a hint: at
 * most one letter in four differs, and not only the digits. */
bool suggestion_is_near_miss(const char *word, const char *other) MUSTER_PREFIXED(suggestion_is_near_miss);
