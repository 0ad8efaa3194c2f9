/* The table of billiards, and the dispatch of messages to the environment. */
#include "environment/billiards.h"

#include <muster/alloc.h>

typedef struct {
    performative_t performative;
    const type_t *subject;
    void (*handle)(billiards_t *self, world_call_t *call, size_t sender, const message_t *message);
} handler_t;

static void answer_situation(billiards_t *self, world_call_t *call, size_t sender, const message_t *query)
{
    (void)sender;
    situation_t situation = billiards_situation(self, call->scratch);
    world_reply(call, query, MUSTER_INFORM, situation_content(&situation));
}

static const handler_t handlers[] = {
    {MUSTER_REQUEST, STROKE_TYPE, billiards_handle_stroke},
    {MUSTER_REQUEST, PLACEMENT_TYPE, billiards_handle_placement},
    {MUSTER_REQUEST, ADJUSTMENT_TYPE, billiards_handle_adjustment},
    {MUSTER_REQUEST, RESPOT_TYPE, billiards_handle_respot},
    {MUSTER_INFORM, VERDICT_TYPE, billiards_handle_verdict},
    {MUSTER_QUERY_REF, SITUATION_TYPE, answer_situation},
};

/* Each request is settled at once. Only agents with privileges can compete, and they go in the order of the cast. */
static bool handle(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    for (const handler_t *handler = handlers; handler < handlers + COUNT_OF(handlers); handler++) {
        if (message->performative == handler->performative && message->content.type == handler->subject) {
            handler->handle(self, call, sender, message);
            return true;
        }
    }
    return false;
}

/* Announcements pass over an agent that is down, so one that returns needs the latest. */
static void presence(billiards_t *self, world_call_t *call, size_t agent, bool up)
{
    if (up) {
        billiards_announce(self, call, self->cast->actors[agent].name);
    }
}

static void revised(billiards_t *self, world_call_t *call)
{
    billiards_fetch_cue_ball(self);
    billiards_announce(self, call, "all");
}

static bool awaits(const billiards_t *self, size_t agent)
{
    return (self->state.phase == PHASE_JUDGING && agent == self->referee) ||
           (self->state.phase == PHASE_AIMING && agent == self->players[self->state.board.turn]);
}

static bool finished(const billiards_t *self)
{
    return self->state.phase == PHASE_OVER;
}

static const world_role_t roles[] = {{PLAYER_ROLE, PLAYER_SETTINGS_TYPE}, {REFEREE_ROLE, NULL}, {0}};
const world_t billiards_world = {
    .name = "billiards",
    .vocabulary = &billiards_vocabulary,
    .settings = BILLIARDS_SETTINGS_TYPE,
    .state = BILLIARDS_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = billiards_create,
    .configure = billiards_configure,
    .admit = billiards_admit,
    .load = billiards_load,
    .destroy = billiards_destroy,
    .stage = {.handle = handle,
              .presence = presence,
              .revised = revised,
              .awaits = awaits,
              .step = billiards_step,
              .save = billiards_save,
              .scene = billiards_scene,
              .metrics = billiards_metrics,
              .scenery = billiards_scenery,
              .controls = billiards_controls,
              .audit = billiards_audit,
              .finished = finished,
              .learning = &billiards_learning},
};

WORLD_PLUGIN(billiards_world);
