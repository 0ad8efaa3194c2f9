#include "environment/learning/arrays.h"

#include "broker/core/learners.h"

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void widen(muster_batch_arrays_t *shape, const episode_t *episode)
{
    shape->places = larger(shape->places, episode->place_count);
    for (const place_t *place = episode->places; place < episode->places + episode->place_count; place++) {
        shape->observation_size = larger(shape->observation_size, place->spaces.observation_size);
        shape->choices = larger(shape->choices, place->spaces.choices);
        shape->action_size = larger(shape->action_size, larger(place->spaces.action_size, 1));
    }
}

static bool have_one_shape(const muster_batch_arrays_t *a, const muster_batch_arrays_t *b)
{
    return a->places == b->places && a->observation_size == b->observation_size && a->choices == b->choices &&
           a->action_size == b->action_size;
}

bool arrays_fit(const muster_batch_arrays_t *self, const episode_t *episode)
{
    muster_batch_arrays_t needed = *self;
    widen(&needed, episode);
    return have_one_shape(self, &needed);
}

/* The widths are in bytes. */
static void *regrow(arena_t *arena, const muster_batch_arrays_t *old, const void *rows, size_t old_width, size_t places,
                    size_t width)
{
    char *grown = arena_array(arena, old->copies * places + 1, larger(width, 1));
    for (size_t row = 0; old_width > 0 && row < old->copies * old->places; row++) {
        memcpy(grown + (row / old->places * places + row % old->places) * width, (const char *)rows + row * old_width,
               old_width);
    }
    return grown;
}

bool arrays_make_room(muster_batch_arrays_t *self, arena_t *arena, const episode_t *episodes, size_t count,
                      problem_t *problem)
{
    muster_batch_arrays_t next = *self;
    for (size_t i = 0; i < count; i++) {
        widen(&next, &episodes[i]);
    }
    if (have_one_shape(self, &next)) {
        return true;
    }
    next.places = next.places > self->places ? larger(next.places, 2 * self->places) : next.places;
    size_t widest = larger(next.observation_size, larger(next.choices, next.action_size));
    if (next.copies * next.places > MUSTER_BATCH_MAX_NUMBERS / widest) {
        return problem_set(problem, "%zu copies of %zu learners with %zu numbers each are more than %d numbers",
                           next.copies, next.places, widest, MUSTER_BATCH_MAX_NUMBERS);
    }
#define REGROW(member, old_width, width) \
    next.member = regrow(arena, self, self->member, (old_width) * sizeof *next.member, next.places, \
                         (width) * sizeof *next.member)
    REGROW(actions, self->action_size, next.action_size);
    REGROW(observations, self->observation_size, next.observation_size);
    REGROW(masks, self->choices, next.choices);
    REGROW(rewards, 1, 1);
    REGROW(status, 1, 1);
    *self = next;
    return true;
}

static bool have_same_sizes(learner_spaces_t a, learner_spaces_t b)
{
    return a.observation_size == b.observation_size && a.choices == b.choices && a.action_size == b.action_size;
}

/* A learner that has a move is shown the very message that it is about to read. */
static bool write_observation(episode_t *episode, const place_t *place, float *observation, bool *mask)
{
    broker_t *broker = episode->engine->broker;
    learner_spaces_t spaces = place->spaces;
    if (broker->scenario_revision > 0 && !learners_find_spaces(broker->plan, place->role, &spaces, &episode->problem)) {
        return false;
    }
    if (!have_same_sizes(spaces, place->spaces)) {
        return problem_set(&episode->problem, "a change of the settings has given %s other spaces within an episode",
                           place->name);
    }
    const learner_observation_t *sent = learners_open_observation(broker, place->agent);
    if (!sent) {
        world_call_t call = learners_call_to_look(broker);
        learners_observe(broker, &call, place->agent, spaces, observation, mask);
        arena_reset(call.scratch);
        return broker_is_sound(broker, &episode->problem);
    }
    for (size_t i = 0; i < spaces.observation_size; i++) {
        observation[i] = (float)sent->values.items[i];
    }
    for (size_t i = 0; i < spaces.choices; i++) {
        mask[i] = sent->mask.items[i];
    }
    return true;
}

bool arrays_write(const muster_batch_arrays_t *self, episode_t *episode)
{
    static const place_t none = {MUSTER_PLACE_EMPTY};
    bool has_stepped = episode->steps > 0;
    self->terminated[episode->copy] = has_stepped && episode->is_terminated;
    self->truncated[episode->copy] = episode->is_truncated;
    self->arrivals[episode->copy] = episode->arrivals;
    for (size_t i = 0, row = episode->copy * self->places; i < self->places; i++, row++) {
        const place_t *place = i < episode->place_count ? &episode->places[i] : &none;
        self->status[row] =
            (uint8_t)(place->status == MUSTER_PLACE_LEFT && !has_stepped ? MUSTER_PLACE_WAITS : place->status);
        self->rewards[row] = place->step_reward;
        bool is_gone = place->status == MUSTER_PLACE_LEFT && place->agent == NOBODY;
        if (is_gone && has_stepped) { /* it keeps its last observation */
            continue;
        }
        float *observation = &self->observations[row * self->observation_size];
        bool *mask = &self->masks[row * self->choices];
        memset(observation, 0, self->observation_size * sizeof *observation);
        memset(mask, 0, self->choices);
        if (place->status != MUSTER_PLACE_EMPTY && !is_gone && !write_observation(episode, place, observation, mask)) {
            return false;
        }
    }
    return true;
}

static bool check_action(const place_t *place, const float *row, problem_t *problem)
{
    for (size_t i = 0; i < place->spaces.action_size; i++) {
        if (!isfinite(row[i])) {
            return problem_set(problem, "number %zu of the action of %s is %g", i, place->name, row[i]);
        }
    }
    size_t choices = place->spaces.choices;
    return choices == 0 || (row[0] >= 0 && row[0] < (float)choices && row[0] == (float)(size_t)row[0]) ||
           problem_set(problem, "the action of %s is %g, and must be a whole number from 0 to %zu", place->name, row[0],
                       choices - 1);
}

bool arrays_check_actions(const muster_batch_arrays_t *self, const episode_t *episode, problem_t *problem)
{
    const float *row = &self->actions[episode->copy * self->places * self->action_size];
    for (size_t i = 0; i < episode->place_count; i++, row += self->action_size) {
        if (episode->places[i].status == MUSTER_PLACE_ACTS && !check_action(&episode->places[i], row, problem)) {
            return false;
        }
    }
    return true;
}
