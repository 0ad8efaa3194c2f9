#define WORLD_SELF struct tally
#define WORLD_STATE tally_state_t
#include "concepts/tally.h"

#include "tally.h"

#include <muster/alloc.h>
#include <muster/learning.h>
#include <stdlib.h>

enum { MOST_AGENTS = 64 };

typedef struct tally {
    const tally_settings_t *settings;
    const cast_t *cast;
    tally_state_t state;
    double totals[MOST_AGENTS];
} tally_t;

static bool configure(tally_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->settings = setup->settings;
    self->cast = setup->cast;
    return true;
}

static tally_t *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    tally_t *self = alloc_zeroed(1, sizeof *self);
    self->state = (tally_state_t){.totals = {self->totals, MOST_AGENTS}};
    configure(self, setup, problem);
    return self;
}

static bool load(tally_t *self, const tally_state_t *state, problem_t *problem)
{
    (void)problem;
    self->state.ticks = state->ticks;
    memcpy(self->totals, state->totals.items, sizeof self->totals);
    return true;
}

static void destroy(tally_t *self)
{
    free(self);
}

static bool handle(tally_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    (void)self, (void)call, (void)sender, (void)message;
    return false;
}

static void removed(tally_t *self, world_call_t *call, size_t agent)
{
    (void)self, (void)call, (void)agent;
}

static void step(tally_t *self, world_call_t *call)
{
    self->state.ticks++;
    for (size_t i = 0; self->settings->lifespan > 0 && i < self->cast->count; i++) {
        if (self->totals[i] >= (double)self->settings->lifespan) {
            world_remove(call, i);
        }
    }
}

static content_t save(const tally_t *self, arena_t *scratch)
{
    (void)scratch;
    return tally_state_content(&self->state);
}

static scene_t scene(const tally_t *self, arena_t *scratch)
{
    (void)self, (void)scratch;
    return (scene_t){0};
}

static bool finished(const tally_t *self)
{
    return self->settings->end_at > 0 && self->state.ticks >= self->settings->end_at;
}

static bool spaces(const tally_t *self, const char *role, learner_spaces_t *out)
{
    *out = strcmp(role, "adder") == 0 ? (learner_spaces_t){(size_t)self->settings->width, .choices = CHOICES}
                                      : (learner_spaces_t){3, BOUND, .action_size = 2};
    return strcmp(role, "judge") != 0;
}

static bool is_pusher(const tally_t *self, size_t agent)
{
    return strcmp(self->cast->actors[agent].entry->role, "pusher") == 0;
}

static void observe(const tally_t *self, world_call_t *call, size_t agent, float *out)
{
    (void)call;
    out[0] = (float)(self->totals[agent] / self->settings->divisor);
    out[1] = (float)self->state.ticks;
    if (is_pusher(self, agent)) {
        out[2] = 7;
    }
}

static void mask(const tally_t *self, world_call_t *call, size_t agent, bool *allowed)
{
    (void)call;
    allowed[SPAWN] = self->totals[agent] > 0;
}

static void act(tally_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    if (is_pusher(self, agent)) {
        self->totals[agent] += move.values[0] - move.values[1];
    } else if (move.choice == SPAWN) {
        self->totals[world_spawn(call, self->cast->actors[agent].entry_name)] = 0;
    } else {
        self->totals[agent] += (double)move.choice;
    }
}

static double reward(const tally_t *self, world_call_t *call, size_t agent)
{
    (void)self, (void)call, (void)agent;
    return TICK_REWARD;
}

static double score(const tally_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    return self->totals[agent];
}

static learner_status_t status(const tally_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    if (self->settings->out_at > 0 && self->totals[agent] >= (double)self->settings->out_at) {
        return LEARNER_IS_OUT;
    }
    return self->state.ticks % self->settings->moves_every == 0 ? LEARNER_ACTS : LEARNER_WAITS;
}

static const world_learning_t learning = {spaces, observe, mask, act, reward, score, status};
static const world_role_t roles[] = {{"adder"}, {"pusher"}, {"judge"}, {0}};

world_t tally_world(activation_t activation)
{
    return (world_t){.name = "tally",
                     .vocabulary = &tally_vocabulary,
                     .settings = TALLY_SETTINGS_TYPE,
                     .state = TALLY_STATE_TYPE,
                     .tick_rate = 10,
                     .roles = roles,
                     .create = create,
                     .configure = configure,
                     .load = load,
                     .destroy = destroy,
                     .stage = {.handle = handle,
                               .step = step,
                               .save = save,
                               .scene = scene,
                               .metrics = save,
                               .finished = finished,
                               .removed = removed,
                               .activation = activation,
                               .learning = &learning}};
}
