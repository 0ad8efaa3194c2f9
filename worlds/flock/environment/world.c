/* The flock's table, and the handler of messages to the environment. */
#include "environment/flock.h"

static bool handle(flock_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const flock_steering_t *steering = as_flock_steering(message);
    if (!steering) {
        return false;
    }
    size_t walker = flock_walker_of(self, sender);
    if (walker == NOBODY) {
        world_refuse(call, message, "only a %s can steer", WALKER_ROLE);
    } else {
        flock_steer(self, walker, *steering);
    }
    return true;
}

static void presence(flock_t *self, world_call_t *call, size_t agent, bool up)
{
    (void)call;
    size_t walker = flock_walker_of(self, agent);
    if (walker != NOBODY) {
        self->state.down.items[walker] = !up;
        flock_steer(self, walker, (flock_steering_t){.turn = 0, .pace = 0});
    }
}

static content_t sense(const flock_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    size_t walker = flock_walker_of(self, agent);
    return walker == NOBODY ? (content_t){0} : (content_t){topic, flock_sense(self, call->scratch, walker)};
}

static content_t save(const flock_t *self, arena_t *scratch)
{
    (void)scratch;
    return flock_state_content(&self->state);
}

static const world_role_t roles[] = {{WALKER_ROLE, FLOCK_WALKER_SETTINGS_TYPE}, {0}};
static const type_t *const topics[] = {FLOCK_OUTLOOK_TYPE, NULL};

const world_t flock_world = {
    .name = "flock",
    .vocabulary = &flock_vocabulary,
    .settings = FLOCK_SETTINGS_TYPE,
    .state = FLOCK_STATE_TYPE,
    .tick_rate = 10,
    .roles = roles,
    .headcount = flock_headcount,
    .create = flock_create,
    .configure = flock_configure,
    .load = flock_load,
    .destroy = flock_destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .sense = sense,
              .step = flock_step,
              .save = save,
              .scene = flock_scene,
              .metrics = flock_metrics,
              .scenery = flock_scenery,
              .audit = flock_audit,
              .senses_in_parallel = true,
              .learning = &flock_learning},
};

WORLD_PLUGIN(flock_world);
