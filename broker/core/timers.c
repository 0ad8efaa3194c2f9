#include "broker/core/timers.h"

#include <muster/alloc.h>
#include <stdlib.h>

timers_t timers_new(size_t count)
{
    return (timers_t){alloc_zeroed(count, sizeof(int64_t)), alloc_zeroed(count / TIMERS_PAGE + 1, sizeof(int64_t)),
                      count};
}

void timers_release(timers_t *self)
{
    free(self->due);
    free(self->soonest);
    *self = (timers_t){0};
}

size_t timers_take(timers_t *self, int64_t tick, size_t *out)
{
    size_t count = 0;
    for (size_t first = 0; first < self->count; first += TIMERS_PAGE) {
        if (self->soonest[first / TIMERS_PAGE] > tick) {
            continue;
        }
        int64_t soonest = INT64_MAX;
        for (size_t i = first; i < first + TIMERS_PAGE && i < self->count; i++) {
            if (self->due[i] <= tick) {
                self->due[i] = INT64_MAX;
                out[count++] = i;
            }
            soonest = self->due[i] < soonest ? self->due[i] : soonest;
        }
        self->soonest[first / TIMERS_PAGE] = soonest;
    }
    return count;
}
