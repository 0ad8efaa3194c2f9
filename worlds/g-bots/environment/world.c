/* The table of functions of G-Bots, and what may be said to it. */
#include "environment/actuators.h"
#include "environment/metrics.h"
#include "environment/pads.h"
#include "environment/percept.h"
#include "environment/play.h"
#include "environment/scene.h"
#include "environment/scenery.h"
#include "environment/setup.h"
#include "environment/state.h"
#include "environment/umpiring.h"

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    performative_t performative = message->performative;
    if (performative == MUSTER_REQUEST && as_gbots_steering(message)) {
        episode_take_steering(world, call, sender, message);
    } else if (performative == MUSTER_REQUEST && as_gbots_ejection(message)) {
        episode_take_ejection(world, call, sender, message);
    } else if (performative == MUSTER_INFORM && as_gbots_result(message)) {
        episode_take_result(world, call, sender, message);
    } else if (performative == MUSTER_QUERY_REF && as_gbots_standings(message)) {
        episode_tell_standings(world, call, sender, message);
    } else {
        return false;
    }
    return true;
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    episode_t *self = world;
    bot_t *bot = episode_bot_of(self, agent);
    if (bot && !up) {
        bot_let_go(bot);
    }
    if (agent == self->referee) {
        self->state.referee_down = !up;
    }
    if (agent == self->referee && up) {
        episode_brief_referee(self, call);
    }
}

static void revised(void *world, world_call_t *call)
{
    episode_brief_referee(world, call);
}

static bool awaits(void *world, size_t agent)
{
    const episode_t *self = world;
    return self->state.referee_down && agent == self->referee;
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)agent;
    (void)topic;
    return gbots_sky_content(episode_sky(world, call->scratch));
}

static void step(void *world, world_call_t *call)
{
    episode_step(world, call);
}

static content_t save(void *world, arena_t *scratch)
{
    return episode_state_content(episode_save(world, scratch));
}

static scene_t scene(void *world, arena_t *scratch)
{
    return episode_scene(world, scratch);
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    return episode_scenery(world, scratch);
}

static controls_t controls(void *world, arena_t *scratch)
{
    return episode_pads(world, scratch);
}

static content_t metrics(void *world, arena_t *scratch)
{
    return episode_metrics_content(episode_metrics(world, scratch));
}

static bool audit(void *world, problem_t *problem)
{
    return episode_audit(world, problem);
}

static bool finished(void *world)
{
    return ((const episode_t *)world)->state.has_result;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    return episode_new(setup, random, problem);
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    return episode_configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    return episode_load(world, state, problem);
}

static void destroy(void *world)
{
    episode_t *self = world;
    episode_destroy(&self);
}

static const world_role_t roles[] = {{GBOTS_PLAYER_ROLE, GBOTS_PLAYER_SETTINGS_TYPE}, {GBOTS_REFEREE_ROLE, NULL}, {0}};
static const type_t *const topics[] = {GBOTS_SKY_TYPE, NULL};

const world_t g_bots_world = {
    .name = "g-bots",
    .vocabulary = &g_bots_vocabulary,
    .settings = GBOTS_SETTINGS_TYPE,
    .state = EPISODE_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .revised = revised,
              .awaits = awaits,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .scenery = scenery,
              .controls = controls,
              .audit = audit,
              .finished = finished},
};

WORLD_PLUGIN(g_bots_world);
