/* A meadow with one berry. Whoever reaches it eats it, and the next one grows somewhere else. */
#include "concepts/meadow.h"

/* The types that the table's functions take. They come before <muster/world.h>. */
#define WORLD_SELF struct meadow
#define WORLD_STATE meadow_state_t

#include <muster/learning.h>
#include <muster/world.h>
#include <stdlib.h>
#include <string.h>

typedef struct meadow {
    const world_setup_t *setup;
    meadow_state_t state; /* all that changes */
    arena_t arena;
} meadow_t;

static const double REACH = 0.5;

static void grow_berry(meadow_t *self, random_t *random)
{
    const meadow_settings_t *settings = self->setup->settings;
    self->state.berry = vec2_polar(random_between(random, 0, 2 * M_PI), settings->radius);
}

static bool configure(meadow_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->setup = setup;
    return true;
}

/* Gives a body to each agent from `first` on: those of the scenario, and later those that `muster add` brings. */
static bool admit(meadow_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    body_t *bodies = ARENA_NEW(&self->arena, body_t, setup->cast->count);
    for (size_t i = 0; i < first; i++) {
        bodies[i] = self->state.bodies.items[i];
    }
    for (size_t i = first; i < setup->cast->count; i++) {
        bodies[i].at = vec2_polar(random_between(random, 0, 2 * M_PI), 1);
    }
    self->state.bodies.items = bodies;
    self->state.bodies.count = setup->cast->count;
    return configure(self, setup, problem);
}

static meadow_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    meadow_t *self = calloc(1, sizeof *self);
    if (!self) {
        problem_write(problem, "out of memory");
        return NULL;
    }
    admit(self, setup, 0, random, problem);
    grow_berry(self, random);
    return self;
}

static void destroy(meadow_t *self)
{
    arena_release(&self->arena);
    free(self);
}

static content_t save(const meadow_t *self, arena_t *scratch)
{
    (void)scratch;
    return meadow_state_content(&self->state);
}

static bool load(meadow_t *self, const meadow_state_t *saved, problem_t *problem)
{
    if (saved->bodies.count != self->state.bodies.count) {
        return problem_set(problem, "there are %zu bodies for %zu agents", saved->bodies.count,
                           self->state.bodies.count);
    }
    self->state = *saved;
    self->state.bodies.items = arena_extend(&self->arena, saved->bodies.items, saved->bodies.count, sizeof(body_t));
    return true;
}

static content_t sense(const meadow_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)topic;
    const meadow_state_t *state = &self->state;
    scent_t *scent = ARENA_NEW(call->scratch, scent_t, 1);
    scent->berry = vec2_sub(state->berry, state->bodies.items[agent].at);
    return scent_content(scent);
}

/* An intention is only noted here, so that it does not matter who asked first. */
static void intend(meadow_t *self, size_t agent, vec2_t stride)
{
    self->state.bodies.items[agent].stride = stride;
}

static bool handle(meadow_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const walk_t *walk = as_walk(message);
    if (walk && sender == NOBODY) {
        world_refuse(call, message, "only an agent can walk");
    } else if (walk) {
        intend(self, sender, walk->by);
    }
    return walk != NULL;
}

static void step(meadow_t *self, world_call_t *call)
{
    const meadow_settings_t *settings = self->setup->settings;
    bool is_reached = false;
    for (size_t i = 0; i < self->state.bodies.count; i++) {
        body_t *body = &self->state.bodies.items[i];
        *body = (body_t){.at = vec2_add(body->at, vec2_limit(body->stride, settings->speed / self->setup->tick_rate))};
        is_reached = is_reached || vec2_distance(body->at, self->state.berry) < REACH;
    }
    if (is_reached) {
        self->state.eaten++;
        grow_berry(self, &call->random);
    }
}

static content_t metrics(const meadow_t *self, arena_t *scratch)
{
    meadow_metrics_t *totals = ARENA_NEW(scratch, meadow_metrics_t, 1);
    totals->eaten = self->state.eaten;
    return meadow_metrics_content(totals);
}

static scene_t scene(const meadow_t *self, arena_t *scratch)
{
    size_t count = self->state.bodies.count;
    entity_t *entities = ARENA_NEW(scratch, entity_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        const actor_t *actor = &self->setup->cast->actors[i];
        entities[i] = (entity_t){.name = actor->name,
                                 .kind = "forager",
                                 .team = actor->entry->team,
                                 .position = vec2_raise(self->state.bodies.items[i].at, 0)};
    }
    entities[count] = (entity_t){.name = "the berry", .kind = "berry", .position = vec2_raise(self->state.berry, 0.3)};
    return (scene_t){.entities = {entities, count + 1}};
}

static scenery_t scenery(const meadow_t *self, arena_t *scratch)
{
    enum { SIDES = 48 };
    static const char *kinds[] = {"forager", "berry"};
    static look_t looks[] = {{.shape = SHAPE_FIGURE, .size = {0.8, 0.8, 1.8}, .labelled = true},
                             {.shape = SHAPE_SPHERE, .size = {0.6, 0.6, 0.6}, .has_colour = true, .colour = 0xC2185B}};
    const meadow_settings_t *settings = self->setup->settings;
    mesh_t *grass = ARENA_NEW(scratch, mesh_t, 1);
    *grass = (mesh_t){.points = {ARENA_NEW(scratch, vec3_t, SIDES), SIDES}, .has_colour = true, .colour = 0x3F6B3A};
    grass->triangles.items = arena_array(scratch, SIDES, 3 * sizeof(int64_t));
    for (int64_t i = 0; i < SIDES; i++) {
        grass->points.items[i] = vec2_raise(vec2_polar(2 * M_PI * (double)i / SIDES, settings->radius + 1), 0);
        if (i >= 2) {
            memcpy(grass->triangles.items + grass->triangles.count, (int64_t[]){0, i - 1, i}, 3 * sizeof(int64_t));
            grass->triangles.count += 3;
        }
    }
    return (scenery_t){.up = UP_AXIS_Z, .meshes = {grass, 1}, .looks = {looks, 2, kinds}};
}

/* These let reinforcement learners play the foragers. A world can do without them. */
static bool spaces(const meadow_t *self, const char *role, learner_spaces_t *out)
{
    (void)self;
    *out = (learner_spaces_t){.observation_size = 2, .bound = 1, .action_size = 2};
    return strcmp(role, "forager") == 0;
}

/* A learner sees its own percept, and no more. */
static void observe(const meadow_t *self, world_call_t *call, size_t agent, float *out)
{
    const meadow_settings_t *settings = self->setup->settings;
    const scent_t *scent = sense(self, call, agent, SCENT_TYPE).data;
    out[0] = (float)(scent->berry.x / (2 * settings->radius));
    out[1] = (float)(scent->berry.y / (2 * settings->radius));
}

static void act(meadow_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    (void)call;
    const meadow_settings_t *settings = self->setup->settings;
    intend(self, agent, vec2_scale((vec2_t){move.values[0], move.values[1]}, settings->speed / self->setup->tick_rate));
}

/* Each berry rewards every learner. */
static double score(const meadow_t *self, world_call_t *call, size_t agent)
{
    (void)call, (void)agent;
    return (double)self->state.eaten;
}

static const world_learning_t learning = {.spaces = spaces, .observe = observe, .act = act, .score = score};

static const world_t meadow = {
    .name = "my-project",
    .vocabulary = &meadow_vocabulary,
    .settings = MEADOW_SETTINGS_TYPE,
    .state = MEADOW_STATE_TYPE,
    .tick_rate = 20,
    .roles = (const world_role_t[]){{.name = "forager"}, {0}},
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = (const type_t *const[]){SCENT_TYPE, NULL},
              .sense = sense,
              .handle = handle,
              .step = step,
              .save = save,
              .metrics = metrics,
              .scene = scene,
              .scenery = scenery,
              .learning = &learning},
};

WORLD_PLUGIN(meadow);
