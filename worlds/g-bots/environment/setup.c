#include "environment/gbots.h"

#include "common/gravity/networks.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BODIES = GRAVITY_MAX_PLANETS + GBOTS_MAX_BOTS + GBOTS_MAX_ROCKS };

/* A tick must not hold so many sub-steps that a crowd of rattling bodies makes it take seconds. */
static const double min_tick_rate = 5;

/* Where the scenario speaks of a body. */
typedef struct {
    const char *name;
    const char *path;
    bool is_placed;
} source_t;

typedef struct {
    gbots_t *game;
    const world_setup_t *setup;
    const gbots_settings_t *settings;
    problem_t *problem;
    arena_t arena;
    source_t sources[MAX_BODIES];
} builder_t;

#define reject(self, path, ...) world_reject((self)->setup, (path), (self)->problem, __VA_ARGS__)

static const gbots_player_settings_t *settings_of(const actor_t *player, arena_t *arena)
{
    return bind_value(arena, GBOTS_PLAYER_SETTINGS_TYPE, &player->entry->settings);
}

static bool read_material(builder_t *self, const char *owner, const char *name, material_t *out)
{
    const gbots_material_t *material = gbots_find_material(self->settings, name);
    if (!material) {
        suggestion_t suggestion = {.word = name};
        suggestion_offer_each(&suggestion, self->settings->materials.names, self->settings->materials.count);
        return reject(self, arena_format(&self->arena, "%s.material", owner), "unknown material \"%s\"%s", name,
                      suggestion_hint(&suggestion));
    }
    *out = (material_t){material->density, material->elasticity, material->static_friction, material->kinetic_friction,
                        material->rolling_friction};
    return true;
}

/* It stays absent until it has been placed, unless a snapshot will place it. */
static body_t *add_body(builder_t *self, body_t body, source_t source)
{
    space_t *space = &self->game->space;
    body.absent = !self->setup->resumes;
    self->sources[space->count] = source;
    space->bodies[space->count] = body;
    return &space->bodies[space->count++];
}

static bool add_planet(builder_t *self, const char *name, const gbots_planet_settings_t *planet)
{
    const char *path = arena_format(&self->arena, "settings.planets.%s", name);
    body_t *body = add_body(self, (body_t){.radius = planet->radius, .mount = MOUNT_FIXED, .at = planet->at},
                            (source_t){arena_format(&self->arena, "planet %s", name), path, true});
    return read_material(self, path, planet->material, &body->material);
}

static bool add_bot(builder_t *self, size_t agent)
{
    gbots_t *game = self->game;
    const actor_t *actor = &self->setup->cast->actors[agent];
    if (game->bot_count == GBOTS_MAX_BOTS) {
        return reject(self, "agents", "there are more than %d players", GBOTS_MAX_BOTS);
    }
    const gbots_player_settings_t *own = settings_of(actor, &self->arena);
    body_t *body =
        add_body(self, (body_t){.radius = self->settings->bot.radius, .mount = MOUNT_UPRIGHT, .at = own->at},
                 (source_t){arena_format(&self->arena, "bot %s", actor->name),
                            arena_format(&self->arena, "agents.%s.settings", actor->entry_name), own->has_at});
    size_t index = game->bot_count++;
    game->bots[index] =
        (bot_t){arena_string(&game->arena, actor->name), agent, .body = body, .state = &game->state.bots.items[index]};
    return read_material(self, "settings.bot", self->settings->bot.material, &body->material);
}

static bool add_agents(builder_t *self)
{
    gbots_t *game = self->game;
    size_t referees = 0;
    for (size_t i = 0; i < self->setup->cast->count; i++) {
        const char *role = self->setup->cast->actors[i].entry->role;
        if (strcmp(role, GBOTS_REFEREE_ROLE) == 0) {
            game->referee = i;
            referees++;
        } else if (strcmp(role, GBOTS_PLAYER_ROLE) == 0 && !add_bot(self, i)) {
            return false;
        }
    }
    return (referees == 1 && game->bot_count > 0) ||
           reject(self, "agents", "g-bots needs one referee and at least one player");
}

static bool add_rocks(builder_t *self, size_t entry)
{
    gbots_t *game = self->game;
    const gbots_rock_settings_t *rocks = &self->settings->rocks.items[entry];
    const char *stem = self->settings->rocks.names[entry];
    const char *path = arena_format(&self->arena, "settings.rocks.%s", stem);
    body_t body = {.radius = rocks->radius, .at = rocks->at, .velocity = rocks->velocity};
    if (!read_material(self, path, rocks->material, &body.material)) {
        return false;
    }
    if (vec2_length(rocks->velocity) > SPACE_MAX_SPEED) {
        return reject(self, arena_format(&self->arena, "%s.velocity", path), "is over %g m/s", SPACE_MAX_SPEED);
    }
    for (int i = 1; i <= (rocks->has_count ? rocks->count : 1); i++) {
        if (game->rock_count == GBOTS_MAX_ROCKS) {
            return reject(self, path, "there are more than %d rocks", GBOTS_MAX_ROCKS);
        }
        const char *name =
            rocks->has_count ? arena_format(&game->arena, "%s-%d", stem, i) : arena_string(&game->arena, stem);
        source_t source = {arena_format(&self->arena, "rock %s", name), path, rocks->has_at};
        size_t index = game->rock_count++;
        game->rocks[index] = (rock_t){name, entry, add_body(self, body, source), &game->state.rocks.items[index]};
    }
    return true;
}

/* The scene tells entities apart by name. */
static bool check_rock_names(builder_t *self)
{
    const gbots_t *game = self->game;
    for (const rock_t *rock = game->rocks; rock < game->rocks + game->rock_count; rock++) {
        bool is_taken = cast_index(self->setup->cast, rock->name) != NOBODY;
        for (const rock_t *other = game->rocks; other < rock; other++) {
            is_taken = is_taken || strcmp(other->name, rock->name) == 0;
        }
        if (is_taken) {
            return reject(self, self->sources[rock->body - game->space.bodies].path,
                          "an agent or another rock is called %s", rock->name);
        }
    }
    return true;
}

static bool add_bodies(builder_t *self)
{
    const gbots_settings_t *settings = self->settings;
    bool sound = true;
    for (size_t i = 0; sound && i < settings->planets.count; i++) {
        sound = add_planet(self, settings->planets.names[i], &settings->planets.items[i]);
    }
    sound = sound && add_agents(self);
    for (size_t i = 0; sound && i < settings->rocks.count; i++) {
        sound = add_rocks(self, i);
    }
    return sound && check_rock_names(self);
}

static bool put_in_place(builder_t *self, body_t *body, const source_t *source)
{
    const char *path = arena_format(&self->arena, "%s.at", source->path);
    const body_t *obstacle = gbots_obstacle(self->game, body);
    if (obstacle) {
        bool is_buried = obstacle->mount == MOUNT_FIXED && body->mount != MOUNT_FIXED;
        return reject(self, path, "%s %s %s, by %.3g m", source->name, is_buried ? "is inside" : "overlaps",
                      self->sources[obstacle - self->game->space.bodies].name, -body_gap(body, obstacle));
    }
    double nearest = vec2_length(body->at) - (body->mount == MOUNT_FIXED ? body->radius : 0);
    body->absent = false;
    return nearest < self->settings->recovery_radius ||
           reject(self, path, "%s is beyond the recovery radius", source->name);
}

static bool scatter(builder_t *self, body_t *body, const source_t *source, size_t turn, random_t *random)
{
    vec2_t velocity = body->velocity;
    if (!gbots_scatter(self->game, body, turn, random)) {
        return reject(self, source->path, "there is no room for %s %s the recovery_radius of %g m", source->name,
                      gbots_scatters_on_planets(self->game) ? "on the planets, within" : "within half",
                      self->settings->recovery_radius);
    }
    body->velocity = vec2_add(body->velocity, velocity);
    body->absent = false;
    return true;
}

/* Those without a place of their own go to the planets in turn, so each planet gets its share. */
static bool place_bodies(builder_t *self, random_t *random)
{
    space_t *space = &self->game->space;
    bool sound = true;
    for (size_t i = 0; sound && i < space->count; i++) {
        sound = !self->sources[i].is_placed || put_in_place(self, &space->bodies[i], &self->sources[i]);
    }
    size_t turn = random_below(random, self->settings->planets.count);
    for (size_t i = 0; sound && i < space->count; i++) {
        sound = self->sources[i].is_placed || scatter(self, &space->bodies[i], &self->sources[i], turn++, random);
    }
    return sound;
}

static bool check_tick_rate(builder_t *self)
{
    return self->setup->tick_rate >= min_tick_rate ||
           reject(self, "tick_rate", "g-bots needs at least %g ticks a second", min_tick_rate);
}

/* A material is found in any letter case, so the second of two such names would never be used. */
static bool check_material_names(builder_t *self)
{
    const char *const *names = self->settings->materials.names;
    size_t count = self->settings->materials.count;
    size_t repeat = names_find_repeat(names, count);
    return repeat == count ||
           reject(self, arena_format(&self->arena, "settings.materials.%s", names[repeat]),
                  "differs from \"%s\" only in letter case", names[names_find_any_case(names, count, names[repeat])]);
}

static bool check_weights(builder_t *self)
{
    const file_t *weights = &self->settings->weights;
    networks_t networks = {0};
    problem_t cause;
    if (self->settings->has_weights && !networks_read(&networks, weights->content, &cause)) {
        return reject(self, "settings.weights", "%s: %s", weights->path, cause.text);
    }
    networks_release(&networks);
    return true;
}

static void ready_bots(gbots_t *self)
{
    self->state.bots.count = self->bot_count;
    self->state.rocks.count = self->rock_count;
    for (bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        bot->body->angle = M_PI / 2;
        space_orient(&self->space, bot->body);
        bot->state->aim = bot->body->angle;
        bot_let_go(bot);
    }
    gbots_mark_bodies(self);
}

static bool check_aims(const gbots_t *self, const world_setup_t *setup, arena_t *arena, problem_t *problem)
{
    const gbots_settings_t *settings = setup->settings;
    for (const bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        const actor_t *actor = &setup->cast->actors[bot->agent];
        if (settings_of(actor, arena)->aim == GBOTS_AIM_METHOD_NEURAL && !settings->has_weights) {
            return world_reject(setup, arena_format(arena, "agents.%s.settings.aim", actor->entry_name), problem,
                                "a neural aim needs settings.weights");
        }
    }
    return true;
}

bool gbots_configure(gbots_t *self, const world_setup_t *setup, problem_t *problem)
{
    arena_t arena = {0};
    bool sound = gbots_check_gravity(setup, problem) && check_aims(self, setup, &arena, problem);
    for (bot_t *bot = self->bots; sound && bot < self->bots + self->bot_count; bot++) {
        bot_set_human(bot, settings_of(&setup->cast->actors[bot->agent], &arena)->kind == GBOTS_PLAYER_KIND_HUMAN);
    }
    arena_release(&arena);
    if (sound) {
        self->settings = setup->settings;
        self->cast = setup->cast;
        gbots_update_field(self);
    }
    return sound;
}

gbots_t *gbots_create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    gbots_t *self = alloc_zeroed(1, sizeof *self);
    self->settings = setup->settings;
    self->tick_rate = setup->tick_rate;
    self->field = gbots_field(self->settings);
    self->space = (space_t){.field = &self->field, .bodies = ARENA_NEW(&self->arena, body_t, MAX_BODIES)};
    self->state.bots.items = ARENA_NEW(&self->arena, gbots_bot_state_t, GBOTS_MAX_BOTS);
    self->state.rocks.items = ARENA_NEW(&self->arena, gbots_rock_state_t, GBOTS_MAX_ROCKS);

    builder_t builder = {self, setup, setup->settings, problem};
    bool built = check_tick_rate(&builder) && gbots_check_gravity(setup, problem) &&
                 gbots_check_orbits(setup, problem) && check_material_names(&builder) && check_weights(&builder) &&
                 add_bodies(&builder) && (setup->resumes || place_bodies(&builder, random)) &&
                 gbots_configure(self, setup, problem);
    arena_release(&builder.arena);
    if (!built) {
        gbots_destroy(self);
        return NULL;
    }
    ready_bots(self);
    return self;
}

void gbots_destroy(gbots_t *self)
{
    space_release(&self->space);
    arena_release(&self->arena);
    free(self);
}
