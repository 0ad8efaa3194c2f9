#include "environment/flock.h"

#include <muster/alloc.h>
#include <muster/maths.h>

/* Slow, and only for an error. */
static const char *name_of(const flock_t *self, size_t walker)
{
    size_t agent = walker;
    while (flock_walker_of(self, agent) != walker) {
        agent++;
    }
    return self->cast->actors[agent].name;
}

static bool check_walker(const flock_t *self, const flock_state_t *state, size_t walker, problem_t *problem)
{
    vec2_t at = state->places.items[walker];
    double radius = state->radii.items[walker];
    if (maths_min(at.x, at.y) < 0 || maths_max(at.x, at.y) >= plane_options(self->plane).width) {
        return problem_set(problem, "%s is off the floor", name_of(self, walker));
    }
    if (radius < self->settings->min_radius || radius > self->settings->max_radius) {
        return problem_set(problem, "%s has a radius of %g, which the settings rule out", name_of(self, walker),
                           radius);
    }
    return !state->down.items[walker] || state->paces.items[walker] == 0 ||
           problem_set(problem, "%s walks while it is down", name_of(self, walker));
}

bool flock_audit(const flock_t *self, problem_t *problem)
{
    for (size_t i = 0; i < self->count; i++) {
        if (!check_walker(self, &self->state, i, problem)) {
            return false;
        }
        size_t other = floor_first_overlap(self, i);
        if (other != NOBODY) {
            return problem_set(problem, "%s overlaps %s", name_of(self, i), name_of(self, other));
        }
    }
    return true;
}

static bool check_state(const flock_t *self, const flock_state_t *state, problem_t *problem)
{
    size_t counts[] = {state->places.count,  state->radii.count,    state->bearings.count,
                       state->turns.count,   state->paces.count,    state->speeds.count,
                       state->blocked.count, state->standing.count, state->down.count};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] != self->count) {
            return problem_set(problem, "has %zu walkers, but the scenario has %zu", counts[i], self->count);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!check_walker(self, state, i, problem)) {
            return false;
        }
    }
    return true;
}

static void copy_state(flock_t *self, const flock_state_t *state)
{
    flock_state_t *own = &self->state;
    for (size_t i = 0; i < self->count; i++) {
        own->radii.items[i] = state->radii.items[i];
        own->bearings.items[i] = state->bearings.items[i];
        own->turns.items[i] = state->turns.items[i];
        own->paces.items[i] = state->paces.items[i];
        own->speeds.items[i] = state->speeds.items[i];
        own->blocked.items[i] = state->blocked.items[i];
        own->standing.items[i] = state->standing.items[i];
        own->down.items[i] = state->down.items[i];
        floor_put(self, i, state->places.items[i]);
        flock_orient(self, i);
    }
    own->measured_ticks = state->measured_ticks;
    own->progress = state->progress;
    own->cut_short = state->cut_short;
    own->overlaps = state->overlaps;
}

bool flock_load(flock_t *self, const flock_state_t *state, problem_t *problem)
{
    if (!check_state(self, state, problem)) {
        return false;
    }
    copy_state(self, state);
    return flock_audit(self, problem);
}
