/* One game of G-Bots: the bodies, what the bots' controls say, and the referee's word. */
#pragma once

#include "common/bodies/space.h"
#include "common/rules.h"
#include "concepts/g-bots-state.h"

#include <muster/world.h>

enum { EPISODE_MAX_BOTS = 32, EPISODE_MAX_ROCKS = 128 };

typedef struct {
    const char *name;
    size_t agent;
    bool is_human;
    body_t *body;
    episode_bot_state_t *state;
} bot_t;

typedef struct {
    const char *name;
    size_t entry; /* among the settings' rocks */
    body_t *body;
    episode_rock_state_t *state;
} rock_t;

typedef struct {
    const gbots_settings_t *settings;
    const cast_t *cast;
    double tick_rate;
    size_t referee; /* in the cast */

    gravity_t field;
    space_t space; /* its bodies are the planets, then the bots, then the rocks */
    bot_t bots[EPISODE_MAX_BOTS];
    size_t bot_count;
    rock_t rocks[EPISODE_MAX_ROCKS];
    size_t rock_count;

    episode_state_t state; /* without the motions, which are in the bodies */
    arena_t arena;
} episode_t;

static inline bool bot_is_ejected(const bot_t *self)
{
    return self->state->tally.ejections > 0;
}

static inline vec2_t bot_up(const bot_t *self)
{
    return vec2_polar(self->body->angle, 1);
}

/* These give NULL for none. */
bot_t *episode_bot_of(episode_t *self, size_t agent);
bot_t *episode_bot_named(episode_t *self, const char *name);
const rock_t *episode_rock_held(const episode_t *self, const bot_t *bot);

/* Whether it stands on something. Where nothing pulls, only a planet will do. */
bool episode_is_grounded(const episode_t *self, const body_t *body);

/* Tells the solver which bodies are out of play, and which pass through each other. */
void episode_mark_bodies(episode_t *self);

/* In the order of `bots`. */
const char **episode_bot_names(const episode_t *self, arena_t *arena);
