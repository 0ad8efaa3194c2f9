/* When each member is next worth a look, so that those which sleep cost nothing. It may name one too early or for no
 * reason, and never too late. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DIARY_PAGE = 64 };

typedef struct {
    int64_t *due;     /* for each member */
    int64_t *soonest; /* for each page of members */
    size_t count;
} diary_t;

/* At first every member is due. */
diary_t diary_new(size_t count);
void diary_release(diary_t *self);

static inline void diary_note(diary_t *self, size_t member, int64_t tick)
{
    int64_t *soonest = &self->soonest[member / DIARY_PAGE];
    self->due[member] = tick < self->due[member] ? tick : self->due[member];
    *soonest = tick < *soonest ? tick : *soonest;
}

/* Strikes off the members that are due by `tick`, and lists them in order. Returns how many. */
size_t diary_take(diary_t *self, int64_t tick, size_t *out);
