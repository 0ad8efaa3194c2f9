/* A world in which nothing happens, for agents that only talk. The scene stands them in a ring, so that the viewer can
 * show their messages. */
#include "concepts/empty.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <muster/world.h>
#include <stdlib.h>

typedef struct {
    const cast_t *roster;
} room_t;

static const double SPACING = 4;

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    ((room_t *)world)->cast = setup->cast;
    return true;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    room_t *self = alloc_zeroed(1, sizeof *self);
    configure(self, setup, problem);
    return self;
}

static bool admit(void *world, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)first, (void)random;
    return configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    (void)world, (void)state, (void)problem;
    return true;
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    (void)world, (void)call, (void)sender, (void)message;
    return false;
}

static void step(void *world, world_call_t *call)
{
    (void)world, (void)call;
}

static content_t nothing(void *world, arena_t *scratch)
{
    (void)world;
    return empty_content(ARENA_NEW(scratch, empty_t, 1));
}

static scene_t scene(void *world, arena_t *scratch)
{
    const cast_t *roster = ((const room_t *)world)->cast;
    entity_t *entities = ARENA_NEW(scratch, entity_t, roster->count);
    double radius = maths_max(SPACING, SPACING * (double)roster->count / (2 * M_PI));
    for (size_t i = 0; i < roster->count; i++) {
        entities[i] =
            (entity_t){.name = roster->actors[i].name,
                       .kind = "agent",
                       .team = roster->actors[i].entry->team,
                       .position = vec2_raise(vec2_polar(2 * M_PI * (double)i / (double)roster->count, radius), 0)};
    }
    return (scene_t){.entities = {entities, roster->count}};
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    (void)world;
    look_t *look = ARENA_NEW(scratch, look_t, 1);
    const char **kind = ARENA_NEW(scratch, const char *, 1);
    *look = (look_t){.shape = SHAPE_FIGURE, .size = {1, 1, 1.8}, .labelled = true};
    *kind = "agent";
    return (scenery_t){.up = UP_AXIS_Z, .looks = {look, 1, kind}};
}

static const world_t empty_world = {
    .name = "empty",
    .vocabulary = &empty_vocabulary,
    .settings = EMPTY_TYPE,
    .state = EMPTY_TYPE,
    .tick_rate = 10,
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = free,
    .stage = {.handle = handle, .step = step, .save = nothing, .scene = scene, .metrics = nothing, .scenery = scenery},
};

WORLD_PLUGIN(empty_world);
