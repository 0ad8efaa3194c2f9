#include "environment/gbots.h"

static gbots_bot_t see_bot(const gbots_t *self, const bot_t *bot)
{
    return (gbots_bot_t){.name = bot->name,
                         .at = bot->body->at,
                         .velocity = bot->body->velocity,
                         .up = bot_up(bot),
                         .aim_deg = to_degrees(bot->state->aim),
                         .grounded = gbots_is_grounded(self, bot->body),
                         .holding = gbots_rock_held(self, bot) != NULL,
                         .launch_charge = bot->state->launch_charge,
                         .throw_charge = bot->state->throw_charge,
                         .ejected = bot_is_ejected(bot)};
}

static gbots_rock_t see_rock(const gbots_t *self, const rock_t *rock)
{
    bool is_loose = rock->state->status == GBOTS_ROCK_STATUS_LOOSE;
    return (gbots_rock_t){.at = rock->body->at,
                          .velocity = rock->body->velocity,
                          .spin = rock->body->spin,
                          .radius = rock->body->radius,
                          .status = rock->state->status,
                          .bot = is_loose ? NULL : self->bots[rock->state->bot].name};
}

static void see_planets(const gbots_t *self, gbots_sky_t *sky, arena_t *arena)
{
    const char **names = ARENA_NEW(arena, const char *, self->field.planet_count);
    sky->planets.names = names;
    sky->planets.items = ARENA_NEW(arena, gbots_planet_t, self->field.planet_count);
    for (size_t i = 0; i < self->field.planet_count; i++) {
        const body_t *body = &self->space.bodies[i];
        if (self->settings->planets.items[i].has_orbit) {
            names[sky->planets.count] = self->settings->planets.names[i];
            sky->planets.items[sky->planets.count++] = (gbots_planet_t){body->at, body->velocity};
        }
    }
}

content_t gbots_sense(const gbots_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)agent, (void)topic;
    arena_t *arena = call->scratch;
    gbots_sky_t *sky = ARENA_NEW(arena, gbots_sky_t, 1);
    *sky = (gbots_sky_t){{ARENA_NEW(arena, gbots_bot_t, self->bot_count), self->bot_count},
                         {ARENA_NEW(arena, gbots_rock_t, self->rock_count), self->rock_count}};
    for (size_t i = 0; i < self->bot_count; i++) {
        sky->bots.items[i] = see_bot(self, &self->bots[i]);
    }
    for (size_t i = 0; i < self->rock_count; i++) {
        sky->rocks.items[i] = see_rock(self, &self->rocks[i]);
    }
    see_planets(self, sky, arena);
    return gbots_sky_content(sky);
}
