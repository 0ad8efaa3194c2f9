#include "broker/diary.h"

#include "common/alloc.h"

#include <stdlib.h>

diary_t diary_new(size_t count)
{
    return (diary_t){alloc_zeroed(count, sizeof(int64_t)), alloc_zeroed(count / DIARY_PAGE + 1, sizeof(int64_t)),
                     count};
}

void diary_release(diary_t *self)
{
    free(self->due);
    free(self->soonest);
    *self = (diary_t){0};
}

size_t diary_take(diary_t *self, int64_t tick, size_t *out)
{
    size_t count = 0;
    for (size_t first = 0; first < self->count; first += DIARY_PAGE) {
        if (self->soonest[first / DIARY_PAGE] > tick) {
            continue;
        }
        int64_t soonest = INT64_MAX;
        for (size_t i = first; i < first + DIARY_PAGE && i < self->count; i++) {
            if (self->due[i] <= tick) {
                self->due[i] = INT64_MAX;
                out[count++] = i;
            }
            soonest = self->due[i] < soonest ? self->due[i] : soonest;
        }
        self->soonest[first / DIARY_PAGE] = soonest;
    }
    return count;
}
