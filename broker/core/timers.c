#include "broker/core/timers.h"

#include <muster/alloc.h>
#include <stdlib.h>

void timers_grow(timers_t *self, size_t count)
{
    self->due = alloc_resize(self->due, count, sizeof *self->due);
    self->soonest = alloc_resize(self->soonest, count / TIMERS_PAGE + 1, sizeof *self->soonest);
    for (; self->count < count; self->count++) {
        self->due[self->count] = INT64_MAX;
        if (self->count % TIMERS_PAGE == 0) {
            self->soonest[self->count / TIMERS_PAGE] = INT64_MAX;
        }
    }
}

void timers_release(timers_t *self)
{
    free(self->due);
    free(self->soonest);
    *self = (timers_t){0};
}

void timers_take(timers_t *self, int64_t tick, agent_list_t *out)
{
    out->count = 0;
    for (size_t first = 0; first < self->count; first += TIMERS_PAGE) {
        if (self->soonest[first / TIMERS_PAGE] > tick) {
            continue;
        }
        int64_t soonest = INT64_MAX;
        for (size_t i = first; i < first + TIMERS_PAGE && i < self->count; i++) {
            if (self->due[i] <= tick) {
                self->due[i] = INT64_MAX;
                agent_list_add(out, i);
            }
            soonest = self->due[i] < soonest ? self->due[i] : soonest;
        }
        self->soonest[first / TIMERS_PAGE] = soonest;
    }
}
