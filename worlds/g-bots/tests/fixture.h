/* What the tests of G-Bots share. */
#pragma once

#include "environment/gbots.h"
#include "support/rehearsal.h"
#include "support/unit.h"

extern const world_t g_bots_world;
extern const muster_engine_player_t fixture_referee[];
extern const muster_engine_player_t fixture_everybody[];

/* Level ground at y = 0 under a pull of 8 m/s². Bot `a` stands at x = 0 with the rock `pebble` within reach, and `b`
 * at x = 6. The referee plays, and the test steers. The arguments are overrides. */
#define fixture_new(...) fixture_with(fixture_referee, __VA_ARGS__)
#define fixture_with(players, ...) \
    rehearsal_shipped(&g_bots_world, players, "g-bots-uniform", "settings.air_resistance=0", \
                      "settings.planets.ground={at: [0, -10000], radius: 10000, material: crust}", \
                      "settings.rocks={pebble: {at: [-1.2, 0.3], material: stone}}", \
                      "agents={a: {role: player, settings: {at: [0, 0.7]}}, " \
                      "b: {role: player, settings: {at: [6, 0.7]}}, referee: {role: referee}}", \
                      __VA_ARGS__, NULL)

#define FIXTURE_AS_IT_IS "seed=1"

gbots_t *fixture_game(const rehearsal_t *self);
bot_t *fixture_bot(const rehearsal_t *self, const char *name);

/* Sets a bot's controls, and runs on. */
void fixture_steer(rehearsal_t *self, const char *bot, const char *steering, int64_t ticks);

/* Picks up, charges in full, and lets go in the last tick. */
void fixture_throw(rehearsal_t *self, const char *bot, double aim_deg, double power);
