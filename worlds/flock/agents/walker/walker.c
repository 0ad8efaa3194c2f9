#include "agents/walker/walker.h"

#include "agents/walker/crisp.h"
#include "agents/walker/fuzzy.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    bool is_fuzzy;
    rule_base_t fuzzy;
    arena_t arena;
} walker_cache_t;

static void release(void *cache)
{
    arena_release(&((walker_cache_t *)cache)->arena);
    free(cache);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const flock_settings_t *settings = config->settings;
    const flock_walker_settings_t *own = config->own_settings;
    walker_cache_t *cache = alloc_zeroed(1, sizeof *cache);
    cache->is_fuzzy = (own->has_rules ? own->rules : settings->rules) == FLOCK_RULES_FUZZY;
    const char *blamed = NULL;
    if (cache->is_fuzzy && !rule_base_read(&cache->arena, &settings->fuzzy, &cache->fuzzy, &blamed, problem)) {
        release(cache);
        return NULL;
    }
    return cache;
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
    const walker_cache_t *cache = turn->cache;
    const flock_settings_t *settings = turn->config->settings;
    const flock_outlook_t *outlook = as_flock_outlook(message);
    flock_steering_t steering =
        cache->is_fuzzy ? steer_fuzzily(&cache->fuzzy, outlook) : steer_crisply(&settings->crisp, outlook);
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
};
