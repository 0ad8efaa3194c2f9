/* See colony.yaml. */
#define WORLD_SELF struct colony

#include "concepts/colony.h"

#include <muster/alloc.h>
#include <muster/world.h>
#include <signal.h>
#include <stdlib.h>

enum { NEWBORN = -1 }; /* an age, until the tick ends */

typedef struct colony {
    const colony_settings_t *settings;
    const cast_t *cast;
    colony_state_t state;
    size_t capacity;
} colony_t;

static void set_age(colony_t *self, size_t agent, int64_t age)
{
    self->state.ages.items = alloc_reserve(self->state.ages.items, &self->capacity, agent + 1, sizeof age);
    while (self->state.ages.count <= agent) {
        self->state.ages.items[self->state.ages.count++] = 0;
    }
    self->state.ages.items[agent] = age;
}

static bool configure(colony_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->settings = setup->settings;
    self->cast = setup->cast;
    return true;
}

static bool admit(colony_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    (void)random;
    for (size_t i = first; i < setup->cast->count; i++) {
        set_age(self, i, 1);
    }
    return configure(self, setup, problem);
}

static colony_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    colony_t *self = alloc_zeroed(1, sizeof *self);
    admit(self, setup, 0, random, problem);
    return self;
}

static bool load(colony_t *self, const void *saved, problem_t *problem)
{
    const colony_state_t *state = saved;
    if (state->ages.count > self->cast->count) {
        return problem_set(problem, "there are more ages than agents");
    }
    self->state.ages.count = 0;
    for (size_t i = 0; i < state->ages.count; i++) {
        set_age(self, i, state->ages.items[i]);
    }
    self->state.births = state->births;
    self->state.deaths = state->deaths;
    return true;
}

static void destroy(colony_t *self)
{
    free(self->state.ages.items);
    free(self);
}

static void give_birth(colony_t *self, world_call_t *call, const char *entry)
{
    size_t child = world_spawn(call, entry);
    if (child != NOBODY) {
        set_age(self, child, NEWBORN);
        self->state.births++;
    }
}

static void removed(colony_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    set_age(self, agent, 0);
    self->state.deaths++;
}

static void bury(colony_t *self, world_call_t *call, size_t agent)
{
    world_remove(call, agent);
    removed(self, call, agent);
}

/* The agent at the next index, which may be a newborn. NOBODY for none. */
static size_t neighbour_of(const colony_t *self, size_t agent)
{
    size_t next = (agent + 1) % self->state.ages.count;
    return next != agent && self->state.ages.items[next] != 0 ? next : NOBODY;
}

static bool handle(colony_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    if (!as_division(message) || sender == NOBODY) {
        return false;
    }
    for (int64_t i = 0; i < self->settings->litter; i++) {
        give_birth(self, call, self->cast->actors[sender].entry_name);
    }
    size_t prey = neighbour_of(self, sender);
    if (self->settings->eats && prey != NOBODY && self->state.ages.items[prey] > self->settings->divide_at) {
        bury(self, call, prey);
    }
    return true;
}

static content_t sense(const colony_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)topic;
    size_t neighbour = neighbour_of(self, agent);
    pulse_t *pulse = ARENA_NEW(call->scratch, pulse_t, 1);
    *pulse = (pulse_t){self->state.ages.items[agent], neighbour == NOBODY ? NULL : self->cast->actors[neighbour].name};
    return pulse_content(pulse);
}

static void step(colony_t *self, world_call_t *call)
{
    const colony_settings_t *settings = self->settings;
    if (settings->has_fail_at && call->tick == settings->fail_at) {
        world_fail(call, "the colony has collapsed");
    }
    if (settings->has_crash_at && call->tick == settings->crash_at) {
        signal(SIGSEGV, SIG_DFL); /* or a sanitizer would report it */
        raise(SIGSEGV);
    }
    if (settings->sown) {
        give_birth(self, call, settings->sown);
    }
    for (size_t i = 0; i < self->state.ages.count; i++) {
        int64_t age = self->state.ages.items[i];
        if (settings->lifespan > 0 && age >= settings->lifespan) {
            bury(self, call, i);
        } else if (age != 0) {
            set_age(self, i, age == NEWBORN ? 1 : age + 1);
        }
    }
}

static content_t save(const colony_t *self, arena_t *scratch)
{
    (void)scratch;
    return colony_state_content(&self->state);
}

static scene_t scene(const colony_t *self, arena_t *scratch)
{
    scene_t scene = {.entities.items = ARENA_NEW(scratch, entity_t, self->state.ages.count)};
    for (size_t i = 0; i < self->state.ages.count; i++) {
        const actor_t *agent = &self->cast->actors[i];
        if (self->state.ages.items[i] != 0) {
            scene.entities.items[scene.entities.count++] =
                (entity_t){.name = agent->name,
                           .kind = agent->entry->role,
                           .team = agent->entry->team,
                           .position = {(double)i, (double)self->state.ages.items[i]}};
        }
    }
    return scene;
}

static content_t metrics(const colony_t *self, arena_t *scratch)
{
    colony_metrics_t *metrics = ARENA_NEW(scratch, colony_metrics_t, 1);
    *metrics = (colony_metrics_t){0, self->state.births, self->state.deaths};
    for (size_t i = 0; i < self->state.ages.count; i++) {
        metrics->population += self->state.ages.items[i] != 0;
    }
    return colony_metrics_content(metrics);
}

static const world_t colony_world = {
    .name = "colony",
    .vocabulary = &colony_vocabulary,
    .settings = COLONY_SETTINGS_TYPE,
    .state = COLONY_STATE_TYPE,
    .tick_rate = 30,
    .roles = (const world_role_t[]){{"cell", CELL_SETTINGS_TYPE, .percept = PULSE_TYPE},
                                    {"spore", CELL_SETTINGS_TYPE, .percept = PULSE_TYPE},
                                    {0}},
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = (const type_t *const[]){PULSE_TYPE, NULL},
              .handle = handle,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .removed = removed,
              .activation = COLONY_ACTIVATION,
              .senses_in_parallel = true},
};

WORLD_PLUGIN(colony_world);
