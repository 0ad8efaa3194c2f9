/* The world's struct, and the helpers that its files share. The centre of the field is at 0, and red heads for positive
 * x. */
#pragma once

#include "common/rules.h"
#include "concepts/ball-game-state.h"

#define WORLD_SELF struct ball_game
#define WORLD_STATE ball_game_state_t
#include <muster/world.h>

enum { BALL_GAME_MAX_TEAM = 200, NO_PLAYER = -1, OUT_OF_SIGHT = 1000000 };

typedef struct {
    const char *name;
    side_t side;
} roster_entry_t;

typedef struct ball_game {
    const ball_game_settings_t *settings;
    double tick_rate;
    ball_game_state_t state;
    roster_entry_t *roster; /* one for each player */
    size_t count;
    size_t team_sizes[SIDE_COUNT];
    size_t *player_of; /* for each agent; NOBODY for one who does not play */
    size_t referee;    /* among the agents */
    arena_t arena;
} ball_game_t;

static inline side_t side_against(side_t side)
{
    return side == SIDE_RED ? SIDE_BLUE : SIDE_RED;
}

/* The sign of x in which the side attacks. */
static inline double side_forward(side_t side)
{
    return side == SIDE_RED ? 1 : -1;
}

static inline bool player_stands(const ball_game_player_t *player)
{
    return !player->fallen && !player->absent;
}

static inline bool ball_is_held(const ball_game_ball_t *ball)
{
    return ball->carrier != NO_PLAYER && ball->thrower == NO_PLAYER;
}

play_mode_t ball_game_mode(const ball_game_t *self, size_t player);

/* The distance from a point to the zone that `attackers` head for, which is 0 within it. */
double ball_game_to_goal(const ball_game_t *self, side_t attackers, vec2_t point);

/* The standing player of `side` who is nearest to `player`, or NOBODY; and the distance to it, or OUT_OF_SIGHT. */
size_t ball_game_nearest(const ball_game_t *self, size_t player, side_t side, double *distance);

/* The nearest point of the field. */
vec2_t ball_game_confine(const ball_game_t *self, vec2_t point);

/* At least one. */
int64_t ball_game_ticks(const ball_game_t *self, double seconds);

/* Where the counts of a team's rules begin in `state.fired`. */
size_t ball_game_first_rule(const ball_game_t *self, side_t side);

/* Gives the ball to a player, or to NO_PLAYER. Everybody stops what they were doing, and has a choice to make. */
void ball_game_hand_ball(ball_game_t *self, int64_t carrier);

/* Tells every player. */
void ball_game_announce(const ball_game_t *self, world_call_t *call, incident_kind_t event, size_t player);
