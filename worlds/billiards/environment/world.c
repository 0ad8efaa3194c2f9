/* The table of functions of billiards, and what may be said to it. */
#include "environment/controls.h"
#include "environment/metrics.h"
#include "environment/play.h"
#include "environment/scene.h"
#include "environment/setup.h"
#include "environment/state.h"
#include "environment/umpiring.h"

#include <muster/alloc.h>

typedef struct {
    performative_t performative;
    const type_t *subject;
    void (*take)(game_t *self, world_call_t *call, size_t sender, const message_t *message);
} taker_t;

static void tell_situation(game_t *self, world_call_t *call, size_t sender, const message_t *query)
{
    (void)sender;
    situation_t situation = game_situation(self, call->scratch);
    world_reply(call, query, MUSTER_INFORM, situation_content(&situation));
}

static const taker_t takers[] = {
    {MUSTER_REQUEST, STROKE_TYPE, game_take_stroke},    {MUSTER_REQUEST, PLACEMENT_TYPE, game_take_placement},
    {MUSTER_REQUEST, RESPOT_TYPE, game_take_respot},    {MUSTER_INFORM, VERDICT_TYPE, game_take_verdict},
    {MUSTER_QUERY_REF, SITUATION_TYPE, tell_situation},
};

/* One agent at a time has the table, so nothing is competed for and all is settled at once. */
static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    for (const taker_t *taker = takers; taker < takers + COUNT_OF(takers); taker++) {
        if (message->performative == taker->performative && message->content.type == taker->subject) {
            taker->take(world, call, sender, message);
            return true;
        }
    }
    return false;
}

/* Announcements pass over an agent that is down, so one that returns needs the latest. */
static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    const game_t *self = world;
    if (up) {
        game_announce(self, call, self->cast->actors[agent].name);
    }
}

static void revised(void *world, world_call_t *call)
{
    game_fetch_cue_ball(world);
    game_announce(world, call, "all");
}

static bool awaits(void *world, size_t agent)
{
    const game_t *self = world;
    return (self->phase == PHASE_JUDGING && agent == self->referee) ||
           (self->phase == PHASE_AIMING && agent == self->players[self->board.turn]);
}

static void step(void *world, world_call_t *call)
{
    game_roll(world, call);
}

static content_t save(void *world, arena_t *scratch)
{
    return game_state_content(game_save(world, scratch));
}

static scene_t scene(void *world, arena_t *scratch)
{
    return game_scene(world, scratch);
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    (void)world;
    (void)scratch;
    return game_scenery();
}

static controls_t controls(void *world, arena_t *scratch)
{
    return game_controls(world, scratch);
}

static content_t metrics(void *world, arena_t *scratch)
{
    return game_metrics_content(game_metrics(world, scratch));
}

static bool audit(void *world, problem_t *problem)
{
    return game_audit(world, problem);
}

static bool finished(void *world)
{
    return ((const game_t *)world)->phase == PHASE_OVER;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    return game_new(setup, problem);
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    return game_configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    return game_load(world, state, problem);
}

static void destroy(void *world)
{
    game_t *self = world;
    game_destroy(&self);
}

static const world_role_t roles[] = {{PLAYER_ROLE, PLAYER_SETTINGS_TYPE}, {REFEREE_ROLE, NULL}, {0}};
const world_t billiards_world = {
    .name = "billiards",
    .vocabulary = &billiards_vocabulary,
    .settings = BILLIARDS_SETTINGS_TYPE,
    .state = GAME_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.handle = handle,
              .presence = presence,
              .revised = revised,
              .awaits = awaits,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .scenery = scenery,
              .controls = controls,
              .audit = audit,
              .finished = finished},
};

WORLD_PLUGIN(billiards_world);
