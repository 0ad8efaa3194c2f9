#include "agents/walker/walker.h"

#include "agents/walker/crisp.h"
#include "agents/walker/fuzzy.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    bool is_fuzzy;
    rule_base_t rules;
    arena_t arena;
} walker_t;

static void release(void *cache)
{
    arena_release(&((walker_t *)cache)->arena);
    free(cache);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const flock_settings_t *settings = config->settings;
    const flock_walker_settings_t *own = config->own_settings;
    walker_t *self = alloc_zeroed(1, sizeof *self);
    self->is_fuzzy = (own->has_rules ? own->rules : settings->rules) == FLOCK_RULES_FUZZY;
    const char *blamed = NULL;
    if (self->is_fuzzy && !rule_base_read(&self->arena, &settings->fuzzy, &self->rules, &blamed, problem)) {
        release(self);
        return NULL;
    }
    return self;
}

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, FLOCK_OUTLOOK_TYPE, 1);
}

static void steer(muster_turn_t *turn, const muster_message_t *message)
{
    if (!message_is_from_environment(message)) {
        return;
    }
    const flock_settings_t *settings = turn->config->settings;
    const flock_outlook_t *outlook = as_flock_outlook(message);
    const walker_t *self = turn->cache;
    flock_steering_t steering =
        self->is_fuzzy ? steer_fuzzily(&self->rules, outlook) : steer_crisply(&settings->crisp, outlook);
    if (steering.turn != outlook->turn || steering.pace != outlook->pace) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, flock_steering_content(&steering));
    }
}

static const muster_handler_t handlers[] = {{MUSTER_INFORM, FLOCK_OUTLOOK_TYPE, steer}, {0}};

const muster_role_t walker_role = {
    .settings = FLOCK_SETTINGS_TYPE,
    .own_settings = FLOCK_WALKER_SETTINGS_TYPE,
    .configure = configure,
    .release = release,
    .start = start,
    .handlers = handlers,
    .is_thread_safe = true,
    .shares_cache = true,
};
