/* One game of G-Bots: the bodies, the bots' controls, and the referee's decisions. */
#pragma once

#include "common/bodies/space.h"
#include "common/rules.h"
#include "concepts/g-bots-state.h"

#define WORLD_SELF struct gbots
#define WORLD_STATE gbots_state_t
#include <muster/world.h>

enum { GBOTS_MAX_BOTS = 32, GBOTS_MAX_ROCKS = 128 };

typedef struct {
    const char *name;
    size_t agent;
    bool is_human;
    body_t *body;
    gbots_bot_state_t *state;
} bot_t;

typedef struct {
    const char *name;
    size_t entry; /* among the settings' rocks */
    body_t *body;
    gbots_rock_state_t *state;
} rock_t;

typedef struct gbots {
    const gbots_settings_t *settings;
    const cast_t *cast;
    double tick_rate;
    size_t referee; /* its index among the agents */

    gravity_t field;
    space_t space; /* its bodies are the planets, then the bots, then the rocks */
    bot_t bots[GBOTS_MAX_BOTS];
    size_t bot_count;
    rock_t rocks[GBOTS_MAX_ROCKS];
    size_t rock_count;

    gbots_state_t state; /* without the motions, which are in the bodies */
    arena_t arena;
} gbots_t;

static inline bool bot_is_ejected(const bot_t *self)
{
    return self->state->tally.ejections > 0;
}

static inline vec2_t bot_up(const bot_t *self)
{
    return vec2_polar(self->body->angle, 1);
}

/* These give NULL for none. */
bot_t *gbots_bot_of(gbots_t *self, size_t agent);
bot_t *gbots_bot_named(gbots_t *self, const char *name);
const rock_t *gbots_rock_held(const gbots_t *self, const bot_t *bot);

/* Whether it stands on something. Where nothing pulls, only a planet will do. */
bool gbots_is_grounded(const gbots_t *self, const body_t *body);

/* Tells the solver which bodies are out of play, and which pass through each other. */
void gbots_mark_bodies(gbots_t *self);

/* In the order of `bots`. */
const char **gbots_bot_names(const gbots_t *self, arena_t *arena);
