/* The table of G-Bots, and the dispatch of messages to the environment. */
#include "environment/gbots.h"

static bool handle(gbots_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    performative_t performative = message->performative;
    if (performative == MUSTER_REQUEST && as_gbots_steering(message)) {
        gbots_handle_steering(self, call, sender, message);
    } else if (performative == MUSTER_REQUEST && as_gbots_ejection(message)) {
        gbots_handle_ejection(self, call, sender, message);
    } else if (performative == MUSTER_INFORM && as_gbots_result(message)) {
        gbots_handle_result(self, call, sender, message);
    } else if (performative == MUSTER_QUERY_REF && as_gbots_standings(message)) {
        gbots_answer_standings(self, call, sender, message);
    } else {
        return false;
    }
    return true;
}

static void presence(gbots_t *self, world_call_t *call, size_t agent, bool up)
{
    bot_t *bot = gbots_bot_of(self, agent);
    if (bot && !up) {
        bot_let_go(bot);
        gbots_stop_awaiting(self, call, bot);
    }
    if (agent == self->referee) {
        self->state.referee_down = !up;
    }
    if (agent == self->referee && up) {
        gbots_inform_referee(self, call);
    }
}

static bool awaits(const gbots_t *self, size_t agent)
{
    const bot_t *bot = gbots_bot_of((gbots_t *)self, agent);
    return bot ? bot->state->awaited : self->state.referee_down && agent == self->referee;
}

static bool finished(const gbots_t *self)
{
    return self->state.has_result;
}

static const world_role_t roles[] = {{GBOTS_PLAYER_ROLE, GBOTS_PLAYER_SETTINGS_TYPE}, {GBOTS_REFEREE_ROLE, NULL}, {0}};
static const type_t *const topics[] = {GBOTS_SKY_TYPE, NULL};

const world_t g_bots_world = {
    .name = "g-bots",
    .vocabulary = &g_bots_vocabulary,
    .settings = GBOTS_SETTINGS_TYPE,
    .state = GBOTS_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = gbots_create,
    .configure = gbots_configure,
    .load = gbots_load,
    .destroy = gbots_destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .revised = gbots_inform_referee,
              .awaits = awaits,
              .sense = gbots_sense,
              .step = gbots_step,
              .save = gbots_save,
              .scene = gbots_scene,
              .metrics = gbots_metrics,
              .scenery = gbots_scenery,
              .controls = gbots_controls,
              .audit = gbots_audit,
              .finished = finished,
              .learning = &gbots_learning},
};

WORLD_PLUGIN(g_bots_world);
