/* One match, as the files of this folder share it. The centre of the field is at 0, and red heads for positive x. */
#pragma once

#include "common/rules.h"
#include "concepts/ball-game-state.h"

#define WORLD_SELF struct ball_game
#define WORLD_STATE ball_game_state_t
#include <muster/learning.h>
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

/* ball_game.c: helpers that the other files share. */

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

bool ball_game_has_choice(const ball_game_t *self, size_t player);

/* Takes a choice that the player's mode allows. */
void ball_game_play(ball_game_t *self, size_t player, const play_t *play);

/* Tells every player. */
void ball_game_announce(const ball_game_t *self, world_call_t *call, incident_kind_t event, size_t player);

/* setup.c: from a scenario to a match. These have the contracts of <muster/world.h>. */
bool ball_game_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);
ball_game_t *ball_game_create(const world_setup_t *setup, random_t *random, problem_t *problem);
bool ball_game_configure(ball_game_t *self, const world_setup_t *setup, problem_t *problem);
void ball_game_destroy(ball_game_t *self);

/* periods.c: the course of a match, from kick-off to goal to full time. */

/* Draws each player's place in its own half, and puts the ball on the centre. */
void ball_game_line_up(ball_game_t *self, random_t *random, arena_t *scratch);

/* Whether the ruling fits the period. */
bool ball_game_allows_ruling(const ball_game_t *self, ruling_t ruling);

void ball_game_step(ball_game_t *self, world_call_t *call);

/* contests.c: tackles, throws and pick-ups, which chance and distance decide. */

/* Carries out the actions that take an instant, in a drawn order. */
void ball_game_settle_contests(ball_game_t *self, world_call_t *call);

/* Moves the ball by one tick. A throw that arrives is caught or dropped. */
void ball_game_move_ball(ball_game_t *self, world_call_t *call);

/* movement.c: where each action takes a player. */

/* Moves everybody by one tick, all from the positions at the start of the tick. While play is stopped they head for
 * home. */
void ball_game_move_players(ball_game_t *self, arena_t *scratch);

/* percepts.c: what agents can subscribe to. */

/* No content for an outlook while the agent has no choice to make, which lets its process sleep. */
content_t ball_game_sense(const ball_game_t *self, world_call_t *call, size_t agent, const type_t *topic);

/* learning.c: players as learners. */
extern const world_learning_t ball_game_learning;

/* state.c: allocating, copying, loading and checking the state. */

/* Allocates an empty state for the players in the roster. */
void ball_game_allocate_state(ball_game_t *self);

/* Copies the state of a match with the same players. Levels and counts follow the names of emotions and rules. */
void ball_game_copy_state(ball_game_t *self, const ball_game_t *from);

bool ball_game_load(ball_game_t *self, const ball_game_state_t *state, problem_t *problem);
bool ball_game_audit(const ball_game_t *self, problem_t *problem);

/* metrics.c: what a match measures. */

/* Adds a tick of play to the clock, the possession and the mean emotions. */
void ball_game_count_tick(ball_game_t *self);

/* NULL, or a name that is not among the team's rules, counts as unmatched. */
void ball_game_count_rule(ball_game_t *self, side_t side, const char *rule);

content_t ball_game_metrics(const ball_game_t *self, arena_t *scratch);

/* scene.c: the match as the viewer draws it. */
scene_t ball_game_scene(const ball_game_t *self, arena_t *scratch);
scenery_t ball_game_scenery(const ball_game_t *self, arena_t *scratch);
