/* One game of G-Bots: the bodies, the bots' controls, and the referee's decisions. */
#pragma once

#include "common/bodies/space.h"
#include "common/rules.h"
#include "concepts/g-bots-state.h"

#define WORLD_SELF struct gbots
#define WORLD_STATE gbots_state_t
#include <muster/learning.h>
#include <muster/world.h>

enum { GBOTS_MAX_BOTS = 32, GBOTS_MAX_ROCKS = 128, GBOTS_PLANET_COLOUR = 0x6f7d94 };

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

    gravity_t field; /* as it is now */
    space_t space;   /* its bodies are the planets, then the bots, then the rocks */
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

/* gbots.c: helpers that the other files share. */

/* These give NULL for none. */
bot_t *gbots_bot_of(gbots_t *self, size_t agent);
bot_t *gbots_bot_named(gbots_t *self, const char *name);
const rock_t *gbots_rock_held(const gbots_t *self, const bot_t *bot);

/* Whether it stands on something. Where nothing pulls, only a planet will do. */
bool gbots_is_grounded(const gbots_t *self, const body_t *body);

/* Whether it lies on the ground, and moves only as its planet does. */
bool gbots_is_at_rest(const gbots_t *self, const body_t *body);

/* The hits that it can still take. */
int64_t gbots_lives(const gbots_t *self, const bot_t *bot);

/* Tells the solver which bodies are out of play, and which pass through each other. */
void gbots_mark_bodies(gbots_t *self);

/* Makes the field and the planets' bodies those of the settings, at the time that has been played. */
void gbots_update_field(gbots_t *self);

/* In the order of `bots`. */
const char **gbots_bot_names(const gbots_t *self, arena_t *arena);

/* setup.c: builds the world at tick 0 from the scenario. */

/* NULL, with the file and line at fault, for settings that make no sense. */
gbots_t *gbots_create(const world_setup_t *setup, random_t *random, problem_t *problem);

/* Changes nothing unless all is well. */
bool gbots_configure(gbots_t *self, const world_setup_t *setup, problem_t *problem);

void gbots_destroy(gbots_t *self);

/* planets.c: what gravity and orbits may be. Each gives false, with the file and line at fault. */

bool gbots_check_gravity(const world_setup_t *setup, problem_t *problem);
bool gbots_check_orbits(const world_setup_t *setup, problem_t *problem);

/* placement.c: where a body starts, and where it is put when it is recovered. */

/* A body in play that `body` overlaps, or NULL. */
const body_t *gbots_obstacle(const gbots_t *self, const body_t *body);

bool gbots_is_out_of_bounds(const gbots_t *self, const body_t *body);

/* Puts a body in a free place, at rest: on the ground if anything pulls, and then on planet number `turn`, counted
 * round and round, if that has room. False, with the body as it was, if no place is found. */
bool gbots_scatter(const gbots_t *self, body_t *body, size_t turn, random_t *random);

/* Whether those places are on the planets. Otherwise they are anywhere within half the recovery radius. */
bool gbots_scatters_on_planets(const gbots_t *self);

/* readiness.c: play stands still from when a person gets a bot until their first steering. */

/* A person who gets a bot finds its controls let go. */
void bot_set_human(bot_t *self, bool is_human);

bool gbots_awaits_person(const gbots_t *self);

/* Does nothing unless a person is awaited. It must follow any standings that the referee is sent. */
void gbots_announce_standstill(gbots_t *self, world_call_t *call);

/* Tells the referee if that was the last. */
void gbots_stop_awaiting(gbots_t *self, world_call_t *call, bot_t *bot);

/* play.c: one tick of the actuators, the physics, and the hits that follow. None while the referee is down or a person
 * is awaited. */
void gbots_step(gbots_t *self, world_call_t *call);

/* actuators.c: a bot's controls, with which it can drive, thrust, launch, pick up and throw. */

/* Stores a steering, which acts from the next step on. */
void bot_steer(bot_t *self, const gbots_steering_t *steering);

void gbots_handle_steering(gbots_t *self, world_call_t *call, size_t sender, const message_t *request);

/* Lets go of every control without firing anything. */
void bot_let_go(bot_t *self);

/* Works every bot's actuators for one tick. */
void gbots_actuate(gbots_t *self, random_t *random);

/* refereeing.c: messages to and from the referee, who alone knows how many hits eject and when time is up. */

void gbots_handle_ejection(gbots_t *self, world_call_t *call, size_t sender, const message_t *request);
void gbots_handle_result(gbots_t *self, world_call_t *call, size_t sender, const message_t *message);
void gbots_answer_standings(gbots_t *self, world_call_t *call, size_t sender, const message_t *query);

/* Sends the standings to the referee unasked. */
void gbots_inform_referee(gbots_t *self, world_call_t *call);

/* percepts.c: every agent sees everything. */
content_t gbots_sense(const gbots_t *self, world_call_t *call, size_t agent, const type_t *topic);

/* learning.c: players as learners. */
extern const world_learning_t gbots_learning;

/* state.c: saving, checking and loading the state. */
content_t gbots_save(const gbots_t *self, arena_t *arena);
bool gbots_load(gbots_t *self, const gbots_state_t *state, problem_t *problem);
bool gbots_audit(const gbots_t *self, problem_t *problem);

/* metrics.c: the metrics of a game. */
content_t gbots_metrics(const gbots_t *self, arena_t *arena);

/* scene.c: all that moves, as the viewer draws it, with the arms, the charges and the predicted trajectories. */
scene_t gbots_scene(const gbots_t *self, arena_t *arena);

/* scenery.c: the fixed planets, the others' orbits, and arrows that show a field that stays in place. */
scenery_t gbots_scenery(const gbots_t *self, arena_t *arena);

/* controls.c: the keys, mouse and gamepad with which a person steers a human player's bot. */
controls_t gbots_controls(const gbots_t *self, arena_t *arena);
