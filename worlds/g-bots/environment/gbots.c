#include "environment/gbots.h"

/* A body that skims the ground this closely still stands on it. In m. */
static const double footing_gap = 0.05;

bot_t *gbots_bot_of(gbots_t *self, size_t agent)
{
    for (bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        if (bot->agent == agent) {
            return bot;
        }
    }
    return NULL;
}

bot_t *gbots_bot_named(gbots_t *self, const char *name)
{
    return gbots_bot_of(self, cast_index(self->cast, name));
}

const rock_t *gbots_rock_held(const gbots_t *self, const bot_t *bot)
{
    for (const rock_t *rock = self->rocks; rock < self->rocks + self->rock_count; rock++) {
        if (rock->state->status == GBOTS_ROCK_STATUS_HELD && &self->bots[rock->state->bot] == bot) {
            return rock;
        }
    }
    return NULL;
}

bool gbots_is_grounded(const gbots_t *self, const body_t *body)
{
    vec2_t pull = gravity_at(&self->field, body->at);
    for (const body_t *other = self->space.bodies; other < self->space.bodies + self->space.count; other++) {
        bool can_bear = other->mount == MOUNT_FIXED || vec2_dot(pull, vec2_sub(other->at, body->at)) > 0;
        if (can_bear && other != body && bodies_can_meet(body, other) && body_gap(body, other) < footing_gap) {
            return true;
        }
    }
    return false;
}

bool gbots_is_at_rest(const gbots_t *self, const body_t *body)
{
    vec2_t rim_velocity = vec2_add(body->velocity, (vec2_t){body->spin * body->radius, 0});
    return gbots_keeps_pace_with_ground(&self->field, body->at, body->velocity) &&
           gbots_keeps_pace_with_ground(&self->field, body->at, rim_velocity) && gbots_is_grounded(self, body);
}

void gbots_mark_bodies(gbots_t *self)
{
    for (size_t i = 0; i < self->bot_count; i++) {
        self->bots[i].body->absent = bot_is_ejected(&self->bots[i]);
        self->bots[i].body->group = i + 1;
    }
    for (rock_t *rock = self->rocks; rock < self->rocks + self->rock_count; rock++) {
        rock->body->absent = rock->state->status == GBOTS_ROCK_STATUS_HELD;
        rock->body->group = rock->state->leaving ? (size_t)rock->state->bot + 1 : 0;
    }
}

void gbots_update_field(gbots_t *self)
{
    gravity_t at_start = gbots_field(self->settings);
    self->field = gravity_after(&at_start, (double)self->state.ticks_played / self->tick_rate);
    for (size_t i = 0; i < self->field.planet_count; i++) {
        self->space.bodies[i].at = self->field.planets[i].position;
        self->space.bodies[i].velocity = planet_velocity(&self->field.planets[i]);
    }
}

const char **gbots_bot_names(const gbots_t *self, arena_t *arena)
{
    const char **names = ARENA_NEW(arena, const char *, self->bot_count);
    for (size_t i = 0; i < self->bot_count; i++) {
        names[i] = self->bots[i].name;
    }
    return names;
}

int64_t gbots_lives(const gbots_t *self, const bot_t *bot)
{
    int64_t left = self->settings->hits_to_eject - bot->state->tally.hits_taken;
    return left > 0 && !bot_is_ejected(bot) ? left : 0;
}
