/* Animals as learners. README.md has the tables. */
#include "environment/pasture.h"

#include <string.h>

enum { PATCH_NUMBERS = 3, STAY = PASTURE_WAYS };

/* From 0 towards 1, and a half at `typical`. */
static float level(double amount, double typical)
{
    return (float)(amount / (amount + typical));
}

static bool spaces(const pasture_t *self, const char *role, learner_spaces_t *out)
{
    (void)self;
    *out = (learner_spaces_t){2 + PATCH_NUMBERS * PASTURE_PATCHES, .bound = 1, .choices = PASTURE_WAYS + 1};
    return strcmp(role, "sheep") == 0 || strcmp(role, "wolf") == 0;
}

static float *write_patch(pasture_patch_t patch, float *out)
{
    *out++ = patch.on_grid ? (float)patch.grass : -1;
    *out++ = level((double)patch.sheep, 1);
    *out++ = level((double)patch.wolves, 1);
    return out;
}

static void observe(const pasture_t *self, world_call_t *call, size_t agent, float *out)
{
    const pasture_view_t *view = pasture_sense(self, call, agent, PASTURE_VIEW_TYPE).data;
    if (!view) {
        return;
    }
    bool is_wolf = pasture_is_a(self, agent, "wolf");
    *out++ = is_wolf;
    *out++ = level(self->energies[agent], (double)(is_wolf ? self->settings->wolf_gain : self->settings->sheep_gain));
    for (size_t i = 0; i < view->patches.count; i++) {
        out = write_patch(view->patches.items[i], out);
    }
}

static void mask(const pasture_t *self, world_call_t *call, size_t agent, bool *allowed)
{
    const pasture_surroundings_t *around = pasture_sense(self, call, agent, PASTURE_SURROUNDINGS_TYPE).data;
    memset(allowed, false, PASTURE_WAYS);
    for (size_t i = 0; around && i < around->ways.count; i++) {
        allowed[around->ways.items[i]] = true;
    }
}

/* A move that is refused counts as staying. */
static void act(pasture_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    if (move.choice == STAY || pasture_move(self, call, agent, (pasture_way_t)move.choice)) {
        pasture_rest(self, call, agent);
    }
}

static double score(const pasture_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    return agent < self->count ? (double)self->young[agent] : 0;
}

static size_t state_size(const pasture_t *self)
{
    size_t size = PATCH_NUMBERS * (size_t)(self->settings->side * self->settings->side);
    return size <= LEARNING_MAX_SIZE ? size : 0;
}

static void state(const pasture_t *self, world_call_t *call, float *out)
{
    for (int64_t y = 0; y < self->settings->side; y++) {
        for (int64_t x = 0; x < self->settings->side; x++) {
            out = write_patch(pasture_see_patch(self, (cell_t){x, y}, call->scratch), out);
        }
    }
}

const world_learning_t pasture_learning = {.spaces = spaces,
                                           .observe = observe,
                                           .mask = mask,
                                           .act = act,
                                           .score = score,
                                           .state_size = state_size,
                                           .state = state};
