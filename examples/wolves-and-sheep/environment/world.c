/* The world's table: how it is made, saved, measured and drawn. */
#include "environment/pasture.h"

#include <muster/alloc.h>
#include <muster/drawing.h>
#include <stdlib.h>

static bool configure(pasture_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->settings = setup->settings;
    self->cast = setup->cast;
    return true;
}

static void destroy(pasture_t *self)
{
    grid_destroy(&self->grid);
    free(self->energies);
    free(self->has_moved);
    free(self->young);
    free(self);
}

static pasture_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    pasture_t *self = alloc_zeroed(1, sizeof *self);
    configure(self, setup, problem);
    self->grid = grid_new((grid_options_t){.width = self->settings->side, .height = self->settings->side}, problem);
    self->regrowth = self->grid ? grid_add_layer(self->grid, "regrowth", problem) : NULL;
    if (!self->regrowth || !pasture_populate(self, random, problem)) {
        destroy(self);
        return NULL;
    }
    return self;
}

static void removed(pasture_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    grid_remove(self->grid, agent);
}

static content_t save(const pasture_t *self, arena_t *scratch)
{
    pasture_state_t *state = ARENA_NEW(scratch, pasture_state_t, 1);
    *state = (pasture_state_t){.grid = grid_save(self->grid),
                               .energies = {self->energies, self->count},
                               .has_moved = {self->has_moved, self->count},
                               .births = self->births};
    return pasture_state_content(state);
}

static bool is_animal(const pasture_t *self, size_t agent)
{
    return agent < self->cast->count && (pasture_is_a(self, agent, "sheep") || pasture_is_a(self, agent, "wolf"));
}

static bool load(pasture_t *self, const pasture_state_t *state, problem_t *problem)
{
    size_t count = state->grid.occupants.places.count;
    if (state->energies.count != count || state->has_moved.count != count) {
        return problem_set(problem, "the lists are not those of the grid's %zu indexes", count);
    }
    if (!grid_load(self->grid, &state->grid, problem)) {
        return false;
    }
    self->births = state->births;
    self->count = 0;
    pasture_extend(self, count);
    for (size_t agent = 0; agent < count; agent++) {
        if (grid_has(self->grid, agent) && !is_animal(self, agent)) {
            return problem_set(problem, "index %zu is on the grid, but is no animal's", agent);
        }
        self->energies[agent] = state->energies.items[agent];
        self->has_moved[agent] = state->has_moved.items[agent];
    }
    return true;
}

static content_t metrics(const pasture_t *self, arena_t *scratch)
{
    pasture_metrics_t *totals = ARENA_NEW(scratch, pasture_metrics_t, 1);
    for (size_t agent = 0; agent < self->count; agent++) {
        totals->wolves += grid_has(self->grid, agent) && pasture_is_a(self, agent, "wolf");
    }
    totals->sheep = (int64_t)grid_population(self->grid) - totals->wolves;
    for (int64_t i = 0; i < self->settings->side * self->settings->side; i++) {
        totals->grass += self->regrowth[i] <= 0;
    }
    totals->births = self->births;
    return pasture_metrics_content(totals);
}

static drawing_t picture(const pasture_t *self)
{
    static const drawing_role_t roles[] = {
        {"sheep", {.has_colour = true, .colour = 0xf2f4f8}}, {"wolf", {.has_colour = true, .colour = 0xff7a3d}}, {0}};
    static const drawing_layer_t layers[] = {{"regrowth", .min_colour = 0x2f7d43, .max_colour = 0x3a2c1e}, {0}};
    return (drawing_t){.grid = self->grid, .cast = self->cast, .roles = roles, .layers = layers};
}

static scene_t scene(const pasture_t *self, arena_t *scratch)
{
    return drawing_scene(picture(self), scratch);
}

static scenery_t scenery(const pasture_t *self, arena_t *scratch)
{
    return drawing_scenery(picture(self), scratch);
}

static const world_t pasture = {
    .name = "wolves-and-sheep",
    .vocabulary = &wolves_and_sheep_vocabulary,
    .settings = PASTURE_SETTINGS_TYPE,
    .state = PASTURE_STATE_TYPE,
    .tick_rate = 10,
    /* They act in this order. */
    .roles = (const world_role_t[]){{.name = "sheep", .percept = PASTURE_SURROUNDINGS_TYPE},
                                    {.name = "wolf", .percept = PASTURE_SURROUNDINGS_TYPE},
                                    {0}},
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = (const type_t *const[]){PASTURE_SURROUNDINGS_TYPE, PASTURE_VIEW_TYPE, NULL},
              .activation = ACTIVATION_RANDOM_BY_ROLE,
              .sense = pasture_sense,
              .handle = pasture_handle,
              .step = pasture_step,
              .removed = removed,
              .save = save,
              .metrics = metrics,
              .scene = scene,
              .scenery = scenery,
              .learning = &pasture_learning},
};

WORLD_PLUGIN(pasture);
