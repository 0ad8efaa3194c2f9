#include "environment/gbots.h"

/* Beyond where a body can drift, even one for which recovery finds no room. In m. */
static const double farthest_point = 1e15;

content_t gbots_save(const gbots_t *self, arena_t *arena)
{
    gbots_state_t *state = ARENA_NEW(arena, gbots_state_t, 1);
    *state = self->state;
    state->motions.count = self->bot_count + self->rock_count;
    state->motions.items = ARENA_NEW(arena, gbots_motion_t, state->motions.count);
    for (size_t i = 0; i < state->motions.count; i++) {
        const body_t *body = &self->space.bodies[self->field.planet_count + i];
        state->motions.items[i] = (gbots_motion_t){body->at, body->velocity, body->angle, body->spin};
    }
    return gbots_state_content(state);
}

static bool audit_body(const gbots_t *self, const char *name, const body_t *body, problem_t *problem)
{
    if (!(vec2_length(body->at) <= farthest_point && vec2_length(body->velocity) <= 2 * SPACE_MAX_SPEED)) {
        return problem_set(problem, "%s is too far away or too fast", name);
    }
    /* A planet may move over the place where a bot was ejected. */
    bool is_ejected = body->mount == MOUNT_UPRIGHT && body->absent;
    const planet_t *planet = is_ejected ? NULL : gravity_nearest_planet(&self->field, body->at);
    return !planet || planet_altitude(planet, body->at) >= 0 || problem_set(problem, "%s is inside a planet", name);
}

static bool audit_rock(const gbots_t *self, const rock_t *rock, problem_t *problem)
{
    const bot_t *bot = &self->bots[rock->state->bot];
    if (rock->state->status == GBOTS_ROCK_STATUS_HELD && (bot_is_ejected(bot) || gbots_rock_held(self, bot) != rock)) {
        return problem_set(problem, "%s cannot be holding %s", bot->name, rock->name);
    }
    return audit_body(self, rock->name, rock->body, problem);
}

bool gbots_audit(const gbots_t *self, problem_t *problem)
{
    int64_t unanswered = 0;
    for (const bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        unanswered += bot->state->tally.hits - bot->state->tally.hits_taken;
        if (!audit_body(self, bot->name, bot->body, problem)) {
            return false;
        }
    }
    for (const rock_t *rock = self->rocks; rock < self->rocks + self->rock_count; rock++) {
        if (!audit_rock(self, rock, problem)) {
            return false;
        }
    }
    return unanswered == 0 || problem_set(problem, "the hits scored and the hits taken differ");
}

static bool check_fit(gbots_t *self, const gbots_state_t *state, problem_t *problem)
{
    if (state->bots.count != self->bot_count || state->rocks.count != self->rock_count ||
        state->motions.count != self->bot_count + self->rock_count) {
        return problem_set(problem, "the bots and rocks are not those of the scenario");
    }
    for (size_t i = 0; i < self->rock_count; i++) {
        if (state->rocks.items[i].bot >= (int64_t)self->bot_count) {
            return problem_set(problem, "%s belongs to no bot of the scenario", self->rocks[i].name);
        }
    }
    const char *winner = state->has_result ? state->result.winner : NULL;
    return !winner || gbots_bot_named(self, winner) || problem_set(problem, "the winner %s is no bot", winner);
}

static void adopt(gbots_t *self, const gbots_state_t *state)
{
    self->state.ticks_played = state->ticks_played;
    gbots_update_field(self);
    self->state.referee_down = state->referee_down;
    self->state.has_result = state->has_result;
    const char *winner = state->has_result ? state->result.winner : NULL;
    self->state.result.winner = winner ? arena_string(&self->arena, winner) : NULL;
    for (size_t i = 0; i < self->bot_count; i++) {
        *self->bots[i].state = state->bots.items[i];
    }
    for (size_t i = 0; i < self->rock_count; i++) {
        *self->rocks[i].state = state->rocks.items[i];
    }
    for (size_t i = 0; i < state->motions.count; i++) {
        const gbots_motion_t *motion = &state->motions.items[i];
        body_t *body = &self->space.bodies[self->field.planet_count + i];
        body->at = motion->at;
        body->velocity = motion->velocity;
        body->angle = motion->angle;
        body->spin = motion->spin;
    }
    gbots_mark_bodies(self);
}

bool gbots_load(gbots_t *self, const gbots_state_t *state, problem_t *problem)
{
    if (!check_fit(self, state, problem)) {
        return false;
    }
    adopt(self, state);
    return gbots_audit(self, problem);
}
