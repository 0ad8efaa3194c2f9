/* The tick at which each agent must next be looked at, so that sleeping agents cost nothing. An agent may be listed too
 * early or needlessly, but never too late. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TIMERS_PAGE = 64 };

typedef struct {
    int64_t *due;     /* for each agent */
    int64_t *soonest; /* for each page of agents */
    size_t count;
} timers_t;

/* At first every agent is due. */
timers_t timers_new(size_t count);
void timers_release(timers_t *self);

static inline void timers_note(timers_t *self, size_t agent, int64_t tick)
{
    int64_t *soonest = &self->soonest[agent / TIMERS_PAGE];
    self->due[agent] = tick < self->due[agent] ? tick : self->due[agent];
    *soonest = tick < *soonest ? tick : *soonest;
}

/* Lists the agents that are due by `tick` in order, and clears their timers. Returns how many. */
size_t timers_take(timers_t *self, int64_t tick, size_t *out);
