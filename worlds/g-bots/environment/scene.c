#include "environment/gbots.h"

#include "common/gravity/flight.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/drawing.h>
#include <muster/maths.h>

enum {
    ROCK_COLOUR = 0xc9c2b4,
    THROWN_COLOUR = 0xff5a3c,
    LAUNCH_COLOUR = 0x62e6ff,
    THROW_COLOUR = 0xffc53d,
    ARC_POINTS = 17,
    TRAJECTORY_POINTS = 21,
    ENTITIES_OF_A_BOT = 8,
    ENTITIES_OF_A_ROCK = 2,
};

static const int64_t bot_colours[] = {0x3d8bff, 0x2fc48d, 0xf0503c, 0xf2d43d, 0xcc79a7, 0x56d4e9, 0xe69f00, 0xf2f2f2};

static const double trajectory_step_s = 0.1;

typedef struct {
    const gbots_t *game;
    arena_t *arena;
    scene_t scene;
} painter_t;

static entity_t *add(painter_t *self, const char *name, const char *kind, vec2_t at, look_t look)
{
    return drawing_add(&self->scene, name, kind, vec2_raise(at, 0), look);
}

static look_t look_of(const gbots_appearance_t *appearance, double radius, int64_t colour)
{
    static const shape_t shapes[] = {
        [GBOTS_FIGURE_ROUND] = SHAPE_SPHERE, [GBOTS_FIGURE_SQUARE] = SHAPE_BOX, [GBOTS_FIGURE_DIAMOND] = SHAPE_DIAMOND};
    double across = 2 * radius * appearance->scale;
    return (look_t){.shape = shapes[appearance->shape],
                    .size = {across, across, across},
                    .has_colour = true,
                    .colour = appearance->has_colour ? appearance->colour : colour};
}

/* A line that belongs to a body, with room for `count` points. */
static entity_t *add_line(painter_t *self, const entity_t *owner, const char *kind, int64_t colour, size_t count)
{
    entity_t *line = add(self, arena_format(self->arena, "%s:%s", owner->name, kind), kind,
                         (vec2_t){owner->position.x, owner->position.y},
                         (look_t){.size = owner->look.size, .has_colour = true, .colour = colour});
    line->has_fixture = line->fixture = line->has_outline = true;
    line->outline.items = ARENA_NEW(self->arena, vec3_t, count);
    return line;
}

static void extend(entity_t *line, vec2_t point)
{
    line->outline.items[line->outline.count++] = vec2_raise(point, 0);
}

static void add_ray(painter_t *self, const entity_t *owner, const char *kind, int64_t colour, vec2_t from, vec2_t span)
{
    entity_t *line = add_line(self, owner, kind, colour, 2);
    extend(line, from);
    extend(line, vec2_add(from, span));
}

static void add_trajectory(painter_t *self, const entity_t *owner, const char *kind, int64_t colour, flight_t flight)
{
    entity_t *line = add_line(self, owner, kind, colour, TRAJECTORY_POINTS);
    line->overlay = "trajectories";
    extend(line, flight.position);
    for (bool landed = false; !landed && line->outline.count < TRAJECTORY_POINTS;) {
        landed = flight_advance(&flight, &self->game->field, trajectory_step_s, trajectory_step_s / 2) != NULL;
        extend(line, flight.position);
    }
}

static flight_t flight_of(const body_t *body)
{
    return (flight_t){body->at, body->velocity, body->radius};
}

/* An arc that closes round the bot as the charge grows. */
static void add_charge(painter_t *self, const entity_t *owner, const bot_t *bot, const char *kind, int64_t colour,
                       double charge, double radii)
{
    entity_t *arc = add_line(self, owner, kind, colour, ARC_POINTS);
    for (int i = 0; i < ARC_POINTS; i++) {
        double angle = bot->body->angle - 2 * M_PI * charge * i / (ARC_POINTS - 1);
        extend(arc, vec2_add(bot->body->at, vec2_polar(angle, radii * bot->body->radius)));
    }
}

/* An fsm points its arm only as it fires, so only a person is shown where a charge would lead. */
static void add_charges(painter_t *self, const entity_t *owner, const bot_t *bot, bool grounded)
{
    const gbots_chassis_t *chassis = &self->game->settings->bot;
    const gbots_bot_state_t *state = bot->state;
    flight_t flight = flight_of(bot->body);
    if (state->launch_charge > 0) {
        add_charge(self, owner, bot, "launch-charge", LAUNCH_COLOUR, state->launch_charge, 1.25);
    }
    if (state->throw_charge > 0) {
        add_charge(self, owner, bot, "throw-charge", THROW_COLOUR, state->throw_charge, 1.5);
    }
    const rock_t *held = gbots_rock_held(self->game, bot);
    if (bot->is_human && held && state->throw_charge > 0) {
        flight.radius = held->body->radius;
        flight.velocity = vec2_add(flight.velocity, vec2_polar(state->aim, state->throw_charge * chassis->throw_speed));
        add_trajectory(self, owner, "preview", THROW_COLOUR, flight);
    } else if (bot->is_human && grounded && state->launch_charge > 0) {
        flight.velocity =
            vec2_add(flight.velocity, vec2_polar(state->aim, state->launch_charge * chassis->launch_speed));
        add_trajectory(self, owner, "preview", LAUNCH_COLOUR, flight);
    }
}

static void add_exhaust(painter_t *self, const entity_t *owner, const bot_t *bot)
{
    vec2_t way = gbots_thrust(&bot->state->steering, bot_up(bot));
    if (way.x != 0 || way.y != 0) {
        add_ray(self, owner, "exhaust", THROWN_COLOUR, bot->body->at, vec2_scale(way, -2 * bot->body->radius));
    }
}

static void add_bot(painter_t *self, const bot_t *bot, int64_t colour)
{
    const gbots_t *game = self->game;
    const gbots_bot_state_t *state = bot->state;
    const body_t *body = bot->body;
    gbots_bot_details_t *details = ARENA_NEW(self->arena, gbots_bot_details_t, 1);
    *details = (gbots_bot_details_t){.speed = vec2_length(body->velocity),
                                     .grounded = gbots_is_grounded(game, bot->body),
                                     .holding = gbots_rock_held(game, bot) != NULL,
                                     .aim_deg = to_degrees(state->aim),
                                     .launch_charge = state->launch_charge,
                                     .throw_charge = state->throw_charge,
                                     .hits_taken = state->tally.hits_taken};
    entity_t *entity = add(self, bot->name, "bot", body->at, look_of(&game->settings->bot.look, body->radius, colour));
    entity->look.labelled = entity->has_up = entity->has_heading = entity->has_gauge = entity->has_faded = true;
    entity->team = game->cast->actors[bot->agent].entry->team;
    entity->details = lift_content(self->arena, gbots_bot_details_content(details));
    entity->up = vec2_raise(bot_up(bot), 0);
    entity->heading = vec2_raise(gbots_right(bot_up(bot)), 0);
    entity->gauge = maths_max(0, 1 - (double)state->tally.hits_taken / (double)game->settings->hits_to_eject);
    entity->faded = bot_is_ejected(bot);
    if (entity->faded) {
        return;
    }
    add_ray(self, entity, "arm", entity->look.colour, body->at, vec2_polar(state->aim, 2.2 * body->radius));
    add_charges(self, entity, bot, details->grounded);
    if (!details->grounded) {
        add_exhaust(self, entity, bot);
        add_trajectory(self, entity, "trajectory", entity->look.colour, flight_of(body));
    }
}

static void add_rock(painter_t *self, const rock_t *rock)
{
    const gbots_t *game = self->game;
    const body_t *body = rock->body;
    gbots_rock_status_t status = rock->state->status;
    const bot_t *holder = &game->bots[rock->state->bot];
    vec2_t hand = vec2_polar(holder->state->aim, holder->body->radius + body->radius);
    entity_t *entity = add(self, rock->name, "rock", vec2_step(body->at, hand, status == GBOTS_ROCK_STATUS_HELD),
                           look_of(&game->settings->rocks.items[rock->entry].look, body->radius, ROCK_COLOUR));
    gbots_rock_details_t *details = ARENA_NEW(self->arena, gbots_rock_details_t, 1);
    *details = (gbots_rock_details_t){vec2_length(body->velocity), body->spin, status};
    entity->details = lift_content(self->arena, gbots_rock_details_content(details));
    entity->has_heading = true;
    entity->heading = vec2_raise(vec2_polar(body->angle, 1), 0);
    entity->look.colour = status == GBOTS_ROCK_STATUS_THROWN ? THROWN_COLOUR : entity->look.colour;
    if (!body->absent && !gbots_keeps_pace_with_ground(&game->field, body->at, body->velocity)) {
        add_trajectory(self, entity, "trajectory", entity->look.colour, flight_of(body));
    }
}

static void add_moving_planets(painter_t *self)
{
    const gbots_settings_t *settings = self->game->settings;
    for (size_t i = 0; i < settings->planets.count; i++) {
        const gbots_planet_settings_t *planet = &settings->planets.items[i];
        if (planet->has_orbit) {
            look_t look = {.shape = SHAPE_CYLINDER,
                           .size = {2 * planet->radius, 2 * planet->radius, 0},
                           .has_colour = true,
                           .colour = planet->has_colour ? planet->colour : GBOTS_PLANET_COLOUR};
            const char *name = arena_format(self->arena, "planet %s", settings->planets.names[i]);
            entity_t *entity = add(self, name, "planet", self->game->field.planets[i].position, look);
            entity->has_fixture = entity->fixture = true;
        }
    }
}

scene_t gbots_scene(const gbots_t *self, arena_t *arena)
{
    size_t most =
        ENTITIES_OF_A_BOT * self->bot_count + ENTITIES_OF_A_ROCK * self->rock_count + self->field.planet_count;
    painter_t painter = {self, arena, {.entities.items = ARENA_NEW(arena, entity_t, most)}};
    for (size_t i = 0; i < self->bot_count; i++) {
        add_bot(&painter, &self->bots[i], bot_colours[i % COUNT_OF(bot_colours)]);
    }
    for (size_t i = 0; i < self->rock_count; i++) {
        add_rock(&painter, &self->rocks[i]);
    }
    add_moving_planets(&painter);
    return painter.scene;
}
