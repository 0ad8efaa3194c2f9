/* A ball game in one process, with players that a test can place and speak for. */
#pragma once

#include "environment/ball_game.h"
#include "support/literal.h"
#include "support/rehearsal.h"

extern const world_t ball_game_world;
extern const muster_engine_player_t fixture_referee[];
extern const muster_engine_player_t fixture_everybody[];

/* The shipped scenario after its kick-off, with overrides. In a scripted one the test speaks for the players. */
#define FIXTURE_MATCH(...) fixture_open(rehearsal_shipped(&ball_game_world, fixture_everybody, __VA_ARGS__, NULL))
#define FIXTURE_SCRIPTED(...) \
    fixture_open(rehearsal_shipped(&ball_game_world, fixture_referee, "ball-game", __VA_ARGS__, NULL))
rehearsal_t *fixture_open(rehearsal_t *self);

ball_game_t *fixture_game(const rehearsal_t *self);
ball_game_player_t *fixture_player(const rehearsal_t *self, const char *name);

/* Puts a player on its feet at a point, at rest and ready. */
void fixture_place(rehearsal_t *self, const char *name, double x, double y);
void fixture_give_ball(rehearsal_t *self, const char *name);

/* Who has the ball or is being thrown it, or "". */
const char *fixture_carrier(const rehearsal_t *self);

/* Gives the text of a refusal, or NULL. */
const char *fixture_play(rehearsal_t *self, const char *player, const char *action);

/* How many of these the log has. */
size_t fixture_incidents(const rehearsal_t *self, incident_kind_t event, const char *player);
