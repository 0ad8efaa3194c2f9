/* Birds on a torus. They act one at a time, so each sees where those before it have just flown. */
#include "concepts/boids-state.h"

#define WORLD_SELF struct boids
#define WORLD_STATE boids_state_t

#include <muster/alloc.h>
#include <muster/drawing.h>
#include <muster/toolkit/plane.h>
#include <muster/world.h>
#include <stdlib.h>
#include <string.h>

typedef struct boids {
    const boids_settings_t *settings;
    const cast_t *cast;
    plane_t *sky; /* its occupants are the birds' indexes */
    size_t count; /* of the agents, and so of the next two */
    vec2_t *velocities;
    bool *has_flown;
} boids_t;

static bool configure(boids_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->settings = setup->settings;
    self->cast = setup->cast;
    return true;
}

static boids_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    const boids_settings_t *settings = setup->settings;
    double side = settings->side;
    plane_t *sky = plane_new((plane_options_t){side, side, .is_torus = true, .bucket_size = settings->sight}, problem);
    if (!sky) {
        return NULL;
    }
    size_t count = setup->cast->count;
    boids_t *self = alloc_zeroed(1, sizeof *self);
    *self = (boids_t){
        settings, setup->cast, sky, count, alloc_zeroed(count, sizeof(vec2_t)), alloc_zeroed(count, sizeof(bool))};
    for (size_t agent = 0; agent < count; agent++) {
        if (strcmp(setup->cast->actors[agent].entry->role, "bird") == 0) {
            double x = random_between(random, 0, side);
            double y = random_between(random, 0, side);
            plane_place(sky, agent, (vec2_t){x, y}, problem); /* a torus takes any finite position */
            self->velocities[agent] = vec2_polar(random_between(random, 0, 2 * M_PI), 1);
        }
    }
    return self;
}

static void destroy(boids_t *self)
{
    plane_destroy(&self->sky);
    free(self->velocities);
    free(self->has_flown);
    free(self);
}

static content_t sense(const boids_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    if (!plane_has(self->sky, agent)) {
        return (content_t){0};
    }
    plane_neighbours_t near = plane_neighbours(self->sky, agent, self->settings->sight, call->scratch);
    vec2_t *offsets = ARENA_NEW(call->scratch, vec2_t, near.count);
    vec2_t *velocities = ARENA_NEW(call->scratch, vec2_t, near.count);
    for (size_t i = 0; i < near.count; i++) {
        offsets[i] = near.items[i].offset;
        velocities[i] = self->velocities[near.items[i].occupant];
    }
    boids_view_t *view = ARENA_NEW(call->scratch, boids_view_t, 1);
    *view = (boids_view_t){self->velocities[agent], {offsets, near.count}, {velocities, near.count}};
    return (content_t){topic, view};
}

static bool handle(boids_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const boids_flight_t *flight = as_boids_flight(message);
    if (!flight) {
        return false;
    }
    if (!plane_has(self->sky, sender) || self->has_flown[sender]) {
        world_refuse(call, message, "only a bird can fly, and only once in a tick");
        return true;
    }
    self->has_flown[sender] = true;
    self->velocities[sender] = vec2_limit(flight->velocity, 1);
    problem_t problem;
    if (!plane_place(self->sky, sender, vec2_add(plane_position(self->sky, sender), self->velocities[sender]),
                     &problem)) {
        world_fail(call, "%s", problem.text);
    }
    return true;
}

static void step(boids_t *self, world_call_t *call)
{
    (void)call;
    memset(self->has_flown, 0, self->count * sizeof(bool));
}

static void removed(boids_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    plane_remove(self->sky, agent);
}

static content_t save(const boids_t *self, arena_t *scratch)
{
    boids_state_t *state = ARENA_NEW(scratch, boids_state_t, 1);
    *state = (boids_state_t){plane_save(self->sky), {self->velocities, self->count}, {self->has_flown, self->count}};
    return boids_state_content(state);
}

static bool load(boids_t *self, const boids_state_t *state, problem_t *problem)
{
    size_t count = self->count;
    if (state->velocities.count != count || state->has_flown.count != count || state->sky.slots.count > count) {
        return problem_set(problem, "the state is not that of %zu agents", count);
    }
    for (size_t agent = 0; agent < count; agent++) {
        self->velocities[agent] = state->velocities.items[agent];
        self->has_flown[agent] = state->has_flown.items[agent];
    }
    return plane_load(self->sky, &state->sky, problem);
}

static content_t metrics(const boids_t *self, arena_t *scratch)
{
    occupants_t birds = plane_everyone(self->sky, scratch);
    size_t seen = 0;
    vec2_t velocities = {0, 0};
    for (size_t i = 0; i < birds.count; i++) {
        size_t bird = birds.items[i];
        seen += plane_search(self->sky, plane_position(self->sky, bird), self->settings->sight, bird, NULL, 0);
        velocities = vec2_add(velocities, self->velocities[bird]);
    }
    double count = maths_max(1, (double)birds.count);
    boids_metrics_t *totals = ARENA_NEW(scratch, boids_metrics_t, 1);
    *totals = (boids_metrics_t){.neighbours = (double)seen / count, .alignment = vec2_length(velocities) / count};
    return boids_metrics_content(totals);
}

static void show_heading(const void *context, size_t bird, entity_t *entity, arena_t *scratch)
{
    (void)scratch;
    const boids_t *self = context;
    entity->has_heading = true;
    entity->heading = vec2_raise(self->velocities[bird], 0);
}

static drawing_t picture(const boids_t *self)
{
    return (drawing_t){.plane = self->sky, .cast = self->cast, .describe = show_heading, .context = self};
}

static scene_t scene(const boids_t *self, arena_t *scratch)
{
    return drawing_scene(picture(self), scratch);
}

static scenery_t scenery(const boids_t *self, arena_t *scratch)
{
    return drawing_scenery(picture(self), scratch);
}

static const world_t boids = {
    .name = "boids",
    .vocabulary = &boids_vocabulary,
    .settings = BOIDS_SETTINGS_TYPE,
    .state = BOIDS_STATE_TYPE,
    .tick_rate = 20,
    .roles = (const world_role_t[]){{.name = "bird", .percept = BOIDS_VIEW_TYPE}, {0}},
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = (const type_t *const[]){BOIDS_VIEW_TYPE, NULL},
              .activation = ACTIVATION_RANDOM,
              .sense = sense,
              .handle = handle,
              .step = step,
              .removed = removed,
              .save = save,
              .metrics = metrics,
              .scene = scene,
              .scenery = scenery},
};

WORLD_PLUGIN(boids);
