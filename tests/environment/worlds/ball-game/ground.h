/* A ball game in one process, with players that a test can place and speak for. */
#pragma once

#include "environment/worlds/ball-game/match.h"
#include "support/literal.h"
#include "support/rehearsal.h"

extern const world_t ball_game_world;
extern const understudy_t ground_referee[];
extern const understudy_t ground_everybody[];

/* The shipped scenario after its kick-off, with overrides. In a drill the players have no minds of their own. */
#define GROUND_MATCH(...) ground_open(rehearsal_shipped(&ball_game_world, ground_everybody, __VA_ARGS__, NULL))
#define GROUND_DRILL(...) \
    ground_open(rehearsal_shipped(&ball_game_world, ground_referee, "ball-game", __VA_ARGS__, NULL))
rehearsal_t *ground_open(rehearsal_t *self);

match_t *ground_match(const rehearsal_t *self);
match_player_t *ground_player(const rehearsal_t *self, const char *name);

/* Puts a player on its feet at a point, at rest and ready. */
void ground_place(rehearsal_t *self, const char *name, double x, double y);
void ground_give_ball(rehearsal_t *self, const char *name);

/* Who has the ball or is being thrown it, or "". */
const char *ground_carrier(const rehearsal_t *self);

/* Gives the text of a refusal, or NULL. */
const char *ground_play(rehearsal_t *self, const char *player, const char *action);

/* How many of these the log has. */
size_t ground_incidents(const rehearsal_t *self, incident_kind_t event, const char *player);
