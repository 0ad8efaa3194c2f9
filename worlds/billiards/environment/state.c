#include "environment/billiards.h"

#include <muster/alloc.h>
#include <muster/maths.h>

/* Above any `max_speed`, which may since have been lowered. */
static const double highest_speed = 101;

/* Beyond any table, which may since have been shrunk. */
static const double farthest_point = 200;

content_t billiards_save(const billiards_t *self, arena_t *arena)
{
    billiards_state_t *state = ARENA_NEW(arena, billiards_state_t, 1);
    *state = self->state;
    state->last_event_s = self->shot.now;
    state->impacts = self->shot.impacts;
    state->has_extra_strikes = state->extra_strikes > 0;
    state->has_adjustments = self->book->adjustments.count > 0;
    state->adjustments.items = self->book->adjustments.items;
    state->adjustments.count = self->book->adjustments.count;
    state->bodies.items = ARENA_NEW(arena, billiards_body_t, SHOT_BALLS);
    state->bodies.count = SHOT_BALLS;
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        const anchor_t *ball = &self->shot.balls[i];
        state->bodies.items[i] =
            (billiards_body_t){ball->at, ball->velocity, ball->since, ball->potted, self->in_hand[i]};
    }
    return billiards_state_content(state);
}

static bool is_near(vec3_t point)
{
    return point.z == 0 && maths_hypot(point.x, point.y) <= farthest_point;
}

static bool audit_motion(const billiards_t *self, problem_t *problem)
{
    const shot_t *shot = &self->shot;
    if (shot->now > billiards_clock(self)) {
        return problem_set(problem, "the last event is in the future");
    }
    if (!shot_is_over(shot) && (self->state.phase != PHASE_ROLLING || shot->impacts >= SHOT_MAX_IMPACTS)) {
        return problem_set(problem, "a ball moves although the stroke is over");
    }
    /* One ball can at most have the energy of all the strikes. */
    double speed_limit = highest_speed * sqrt(1 + (double)self->state.extra_strikes);
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        const anchor_t *ball = &shot->balls[i];
        double speed = vec3_distance(ball->velocity, (vec3_t){0});
        if (ball->since > shot->now || !is_near(ball->at) || ball->velocity.z != 0 ||
            speed > (ball->potted ? 0 : speed_limit)) {
            return problem_set(problem, "the %s moves as no stroke could make it", ball_name(i));
        }
    }
    return true;
}

static bool audit_places(const billiards_t *self, problem_t *problem)
{
    shot_t shot = self->shot;
    shot_anchor(&shot, billiards_table(self), billiards_clock(self));
    arena_t arena = {0};
    const char *placement_error = NULL;
    for (size_t i = 0; !placement_error && i < SHOT_BALLS; i++) {
        placement_error = billiards_placement_error(&shot, billiards_table(self), i, &arena);
    }
    bool sound = !placement_error || problem_set(problem, "%s", placement_error);
    arena_release(&arena);
    return sound;
}

static bool audit_contacts(const billiards_t *self, problem_t *problem)
{
    if ((int64_t)self->state.contacts.count > self->shot.impacts) {
        return problem_set(problem, "there are more contacts than impacts");
    }
    for (size_t i = 0; i < self->state.contacts.count; i++) {
        const contact_t *contact = &self->state.contacts.items[i];
        bool is_pair = contact->with == OBSTACLE_BALL;
        if (contact->time_s > self->shot.now || (i > 0 && contact->time_s < contact[-1].time_s) ||
            !is_near(contact->at) || !is_near(contact->other_at) || contact->has_other_at != is_pair ||
            (is_pair && (contact->other <= contact->ball || contact->other >= SHOT_BALLS))) {
            return problem_set(problem, "contact %zu cannot have happened", i + 1);
        }
    }
    return true;
}

bool billiards_audit(const billiards_t *self, problem_t *problem)
{
    if (self->state.board.turn == BALL_RED) {
        return problem_set(problem, "it is the red's turn");
    }
    return audit_motion(self, problem) && audit_places(self, problem) && audit_contacts(self, problem);
}

static bool load_adjustments(billiards_t *self, adjustments_t adjustments, problem_t *problem)
{
    if (adjustments.count == 0 && self->book->adjustments.count == 0) {
        return true;
    }
    settings_error_t error;
    rulebook_t *book = rulebook_new(self->book->original, adjustments, &error);
    if (!book) {
        return problem_set(problem, "the adjustments do not fit %s: %s", error.path.text, error.cause.text);
    }
    rulebook_destroy(&self->book);
    self->book = book;
    return true;
}

bool billiards_load(billiards_t *self, const billiards_state_t *state, problem_t *problem)
{
    if (!load_adjustments(self, (adjustments_t){state->adjustments.items, state->adjustments.count}, problem)) {
        return false;
    }
    contact_t *contacts =
        alloc_reserve(self->state.contacts.items, &self->contact_capacity, state->contacts.count, sizeof *contacts);
    for (size_t i = 0; i < state->contacts.count; i++) {
        contacts[i] = state->contacts.items[i];
    }
    self->state = *state;
    self->state.contacts.items = contacts;
    billiards_set_board(self, &state->board);
    self->shot.now = state->last_event_s;
    self->shot.impacts = state->impacts;
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        const billiards_body_t *body = &state->bodies.items[i];
        self->shot.balls[i] = (anchor_t){body->at, body->velocity, body->since, body->potted};
        self->in_hand[i] = body->in_hand;
    }
    return billiards_audit(self, problem);
}
