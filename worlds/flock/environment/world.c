/* The flock's table, and who may say what to it. */
#include "environment/metrics.h"
#include "environment/percepts.h"
#include "environment/scene.h"
#include "environment/setup.h"
#include "environment/state.h"
#include "environment/walking.h"

static size_t walker_of(const crowd_t *self, size_t agent)
{
    return agent == NOBODY ? NOBODY : self->walker_of[agent];
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    const flock_steering_t *steering = as_flock_steering(message);
    if (!steering) {
        return false;
    }
    size_t walker = walker_of(world, sender);
    if (walker == NOBODY) {
        world_refuse(call, message, "only a %s can steer", WALKER_ROLE);
    } else {
        crowd_steer(world, walker, *steering);
    }
    return true;
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    (void)call;
    crowd_t *self = world;
    size_t walker = walker_of(self, agent);
    if (walker != NOBODY) {
        self->state.down.items[walker] = !up;
        crowd_steer(self, walker, (flock_steering_t){.turn = 0, .pace = 0});
    }
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    size_t walker = walker_of(world, agent);
    return walker == NOBODY ? (content_t){0} : (content_t){topic, crowd_sense(world, call->scratch, walker)};
}

static void step(void *world, world_call_t *call)
{
    crowd_walk(world, call);
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return crowd_state_content(&((const crowd_t *)world)->state);
}

static scene_t scene(void *world, arena_t *scratch)
{
    return crowd_scene(world, scratch);
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    return crowd_scenery(world, scratch);
}

static content_t metrics(void *world, arena_t *scratch)
{
    return crowd_metrics_content(crowd_metrics(world, scratch));
}

static bool audit(void *world, problem_t *problem)
{
    return crowd_audit(world, problem);
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    return crowd_new(setup, random, problem);
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    return crowd_configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    return crowd_load(world, state, problem);
}

static void destroy(void *world)
{
    crowd_t *self = world;
    crowd_destroy(&self);
}

static const world_role_t roles[] = {{WALKER_ROLE, FLOCK_WALKER_SETTINGS_TYPE}, {0}};
static const type_t *const topics[] = {FLOCK_OUTLOOK_TYPE, NULL};

const world_t flock_world = {
    .name = "flock",
    .vocabulary = &flock_vocabulary,
    .settings = FLOCK_SETTINGS_TYPE,
    .state = CROWD_STATE_TYPE,
    .tick_rate = 10,
    .roles = roles,
    .headcount = crowd_headcount,
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .scenery = scenery,
              .audit = audit},
};

WORLD_PLUGIN(flock_world);
