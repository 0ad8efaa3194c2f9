/* The tick at which each agent must next be looked at, so that sleeping agents cost nothing. An agent may be listed too
 * early or needlessly, but never too late. */
#pragma once

#include "broker/core/agent_list.h"

#include <stdint.h>

enum { TIMERS_PAGE = 64 };

typedef struct {
    int64_t *due;     /* for each agent */
    int64_t *soonest; /* for each page of agents */
    size_t count;
} timers_t;

/* Makes room for so many agents. The new ones are never due. A zeroed timers_t has room for none. */
void timers_grow(timers_t *self, size_t count);
void timers_release(timers_t *self);

static inline void timers_note(timers_t *self, size_t agent, int64_t tick)
{
    int64_t *soonest = &self->soonest[agent / TIMERS_PAGE];
    self->due[agent] = tick < self->due[agent] ? tick : self->due[agent];
    *soonest = tick < *soonest ? tick : *soonest;
}

/* Replaces `out` with the agents that are due by `tick`, in order, and clears their timers. */
void timers_take(timers_t *self, int64_t tick, agent_list_t *out);
