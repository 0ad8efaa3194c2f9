/* The small game of small-game.yaml, and short ways to speak for its agents. */
#pragma once

#include "environment/goal_game.h"
#include "support/rehearsal.h"
#include "support/unit.h"

#define FIXTURE_FOLDER WORLD_ROOT "/tests/environment"

/* The arguments are `PATH=VALUE` overrides, which NULL ends. */
#define fixture_with(players, ...) \
    rehearsal_shipped(&goal_game_world, players, FIXTURE_FOLDER "/small-game.yaml", __VA_ARGS__)
#define fixture_new(...) fixture_with(NULL, __VA_ARGS__)

enum { FIXTURE_BLUE_BASE, FIXTURE_FLAG, FIXTURE_PATROL, FIXTURE_RED_BASE, FIXTURE_WATCH };
enum { FIXTURE_BLUE_1, FIXTURE_RED_1, FIXTURE_RED_2, FIXTURE_RED_3 };

goal_game_t *fixture_game(const rehearsal_t *self);
goal_game_soldier_t *fixture_body(const rehearsal_t *self, const char *soldier);
void fixture_put(rehearsal_t *self, const char *soldier, waypoint_t waypoint);
void fixture_kill(rehearsal_t *self, const char *soldier);

/* Sends a message to the environment. Returns its answer so far, or NULL. */
const message_t *fixture_say(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                             const char *content);

/* The text of a refusal; NULL for any other answer, and for none. */
const char *fixture_refusal(const message_t *answer);

/* Claims a goal, and runs the tick that settles it. */
void fixture_claim(rehearsal_t *self, const char *soldier, const char *goal);

/* Walks at full speed, one tick, along the waypoints of a YAML list. */
void fixture_stride(rehearsal_t *self, const char *soldier, const char *route);

/* Walks at full speed to a neighbouring waypoint, for so many ticks. */
void fixture_walk(rehearsal_t *self, const char *soldier, waypoint_t next, int ticks);

/* From the scene. The first gives NULL for a detail that is absent, and the second "nobody". */
const value_t *fixture_detail(rehearsal_t *self, const char *entity, const char *key);
const char *fixture_owner(rehearsal_t *self, const char *goal);

#define assert_at(run, entity, east, south) \
    ck_assert_double_eq_tol(vec3_distance(rehearsal_entity(run, entity)->position, (vec3_t){east, 0, south}), 0, 1e-9)

/* Overrides that give team red the medic "doc", who heals 10 a tick, and the goals "heal" and "revive". */
#define FIXTURE_CARE \
    "agents.doc={role: medic, team: red}", "settings.goals.heal={type: heal, team: red}", \
        "settings.goals.revive={type: revive, team: red, priority: 2}", "settings.care.heal_per_s=100"
