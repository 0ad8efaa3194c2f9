/* The shipped game with its real referee, and short ways to play strokes in it. */
#pragma once

#include "environment/billiards.h"
#include "support/rehearsal.h"
#include "support/unit.h"

#include <muster/alloc.h>

extern const world_t billiards_world;

/* The referee alone, so that the test speaks for the players; and all three. */
extern const muster_engine_player_t fixture_referee[];
extern const muster_engine_player_t fixture_everybody[];

/* The arguments are `PATH=VALUE` overrides, which NULL ends. The game is open, and it is white's turn. */
#define fixture_with(players, ...) \
    fixture_open(rehearsal_shipped(&billiards_world, players, "billiards", "tick_rate=4", __VA_ARGS__))
#define fixture_new(...) fixture_with(fixture_referee, __VA_ARGS__)
rehearsal_t *fixture_open(rehearsal_t *self);

/* Where the balls lie, and the stroke that the player at the table then plays. */
typedef struct {
    double cue[2], opponent[2], red[2];
    double angle_deg, speed;
} setup_t;

/* Named for what they do on the shipped table. */
extern const setup_t fixture_cannon, fixture_pot_red, fixture_pot_opponent, fixture_in_off, fixture_safety,
    fixture_miss, fixture_coup;

billiards_t *fixture_game(const rehearsal_t *self);

/* Applies the entries of a `set`, such as "settings.rules: modern". Returns why it was refused, or NULL. */
const char *fixture_try(rehearsal_t *self, const char *changes);
void fixture_set(rehearsal_t *self, const char *changes);

/* The first two clear the log, the first lays the balls, and the third runs until the verdict. */
void fixture_begin(rehearsal_t *self, setup_t setup);
void fixture_strike(rehearsal_t *self, double angle_deg, double speed);
const verdict_t *fixture_finish(rehearsal_t *self);
const verdict_t *fixture_play(rehearsal_t *self, setup_t setup);

#define assert_lies_at(run, ball, up, across) \
    ck_assert_double_eq_tol(vec3_distance(rehearsal_entity(run, ball)->position, (vec3_t){up, across, 0}), 0, 1e-9)
