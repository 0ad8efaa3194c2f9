/* A world in which nothing happens, for agents that only talk. The scene stands them in a ring, so that the viewer can
 * show their messages. */
#include "concepts/empty.h"

#define WORLD_SELF struct empty_world

#include <muster/alloc.h>
#include <muster/maths.h>
#include <muster/world.h>
#include <stdlib.h>

typedef struct empty_world {
    const cast_t *cast;
} empty_world_t;

static const double SPACING = 4;

static bool configure(empty_world_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->cast = setup->cast;
    return true;
}

static empty_world_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    empty_world_t *self = alloc_zeroed(1, sizeof *self);
    configure(self, setup, problem);
    return self;
}

static bool admit(empty_world_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)first, (void)random;
    return configure(self, setup, problem);
}

static bool load(empty_world_t *self, const void *state, problem_t *problem)
{
    (void)self, (void)state, (void)problem;
    return true;
}

static void destroy(empty_world_t *self)
{
    free(self);
}

static bool handle(empty_world_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    (void)self, (void)call, (void)sender, (void)message;
    return false;
}

static void step(empty_world_t *self, world_call_t *call)
{
    (void)self, (void)call;
}

static content_t nothing(const empty_world_t *self, arena_t *scratch)
{
    (void)self;
    return empty_content(ARENA_NEW(scratch, empty_t, 1));
}

static scene_t scene(const empty_world_t *self, arena_t *scratch)
{
    const cast_t *cast = self->cast;
    entity_t *entities = ARENA_NEW(scratch, entity_t, cast->count);
    double radius = maths_max(SPACING, SPACING * (double)cast->count / (2 * M_PI));
    for (size_t i = 0; i < cast->count; i++) {
        entities[i] =
            (entity_t){.name = cast->actors[i].name,
                       .kind = "agent",
                       .team = cast->actors[i].entry->team,
                       .position = vec2_raise(vec2_polar(2 * M_PI * (double)i / (double)cast->count, radius), 0)};
    }
    return (scene_t){.entities = {entities, cast->count}};
}

static scenery_t scenery(const empty_world_t *self, arena_t *scratch)
{
    (void)self;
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
    .destroy = destroy,
    .stage = {.handle = handle, .step = step, .save = nothing, .scene = scene, .metrics = nothing, .scenery = scenery},
};

WORLD_PLUGIN(empty_world);
