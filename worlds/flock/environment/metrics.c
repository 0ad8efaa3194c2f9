#include "environment/flock.h"

bool flock_is_stalled(const flock_t *self, size_t walker)
{
    int64_t ticks = self->state.standing.items[walker];
    return ticks > 0 && (double)ticks / self->tick_rate >= self->settings->stall_s;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

content_t flock_metrics(const flock_t *self, arena_t *scratch)
{
    const flock_state_t *state = &self->state;
    double covered = 0;
    double stalled = 0;
    for (size_t i = 0; i < self->count; i++) {
        covered += M_PI * state->radii.items[i] * state->radii.items[i];
        stalled += flock_is_stalled(self, i);
    }
    double walker_seconds = (double)self->count * (double)state->measured_ticks / self->tick_rate;
    flock_metrics_t *metrics = ARENA_NEW(scratch, flock_metrics_t, 1);
    *metrics = (flock_metrics_t){.walkers = (int64_t)self->count,
                                 .covered = covered / self->settings->area,
                                 .effective_speed = ratio(state->progress, walker_seconds),
                                 .potential_collisions = ratio((double)state->cut_short, walker_seconds),
                                 .stalled = ratio(stalled, (double)self->count),
                                 .overlaps = state->overlaps};
    return flock_metrics_content(metrics);
}
