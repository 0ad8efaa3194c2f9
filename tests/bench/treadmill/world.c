/* A plug-in that gives each subscriber one packet a tick, and counts the parcels that come back. */
#include "packet.h"

#include <muster/world.h>
#include <stdlib.h>

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)setup, (void)random, (void)problem;
    return calloc(1, sizeof(treadmill_t));
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    (void)world, (void)setup, (void)problem;
    return true;
}

static bool load(void *world, const void *state, problem_t *problem)
{
    (void)problem;
    *(treadmill_t *)world = *(const treadmill_t *)state;
    return true;
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    (void)call, (void)sender;
    ((treadmill_t *)world)->received++;
    return strcmp(message->subject, "parcel") == 0;
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)world, (void)agent;
    packet_t *packet = ARENA_NEW(call->scratch, packet_t, 1);
    *packet = packet_numbered(call->tick);
    return (content_t){topic, packet};
}

static void step(void *world, world_call_t *call)
{
    (void)world, (void)call;
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return treadmill_content(world);
}

static scene_t scene(void *world, arena_t *scratch)
{
    (void)world, (void)scratch;
    return (scene_t){0};
}

static const world_t treadmill_world = {
    .name = "treadmill",
    .vocabulary = &treadmill_vocabulary,
    .settings = TREADMILL_TYPE,
    .state = TREADMILL_TYPE,
    .tick_rate = 30,
    .roles = (const world_role_t[]){{"runner", RUNNER_SETTINGS_TYPE}, {0}},
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = free,
    .stage = {.topics = (const type_t *const[]){PACKET_TYPE, NULL},
              .handle = handle,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = save},
};

WORLD_PLUGIN(treadmill_world);
