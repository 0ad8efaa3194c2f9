#include "agents/walker/walker.h"

#include "agents/walker/crisp.h"
#include "agents/walker/fuzzy.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

/* A fuzzy walker's cache is one allocation, since there may be a million of them. The rules of view follow it. */
typedef struct {
    rule_base_t rules;
    avoidance_rule_t avoidances[];
} fuzzy_cache_t;

/* What all crisp walkers have in place of a cache. */
static const char no_cache;

static fuzzy_cache_t *copy_rules(const rule_base_t *rules)
{
    size_t avoidance_bytes = rules->avoidance_count * sizeof(avoidance_rule_t);
    size_t view_bytes = rules->view_count * sizeof(view_rule_t);
    fuzzy_cache_t *cache = alloc_zeroed(1, sizeof *cache + avoidance_bytes + view_bytes);
    cache->rules = *rules;
    cache->rules.avoidances = memcpy(cache->avoidances, rules->avoidances, avoidance_bytes);
    cache->rules.views = memcpy(&cache->avoidances[rules->avoidance_count], rules->views, view_bytes);
    return cache;
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const flock_settings_t *settings = config->settings;
    const flock_walker_settings_t *own = config->own_settings;
    if ((own->has_rules ? own->rules : settings->rules) == FLOCK_RULES_CRISP) {
        return (void *)&no_cache;
    }
    arena_t arena = {0};
    rule_base_t rules;
    const char *blamed = NULL;
    void *cache = rule_base_read(&arena, &settings->fuzzy, &rules, &blamed, problem) ? copy_rules(&rules) : NULL;
    arena_release(&arena);
    return cache;
}

static void release(void *cache)
{
    if (cache != &no_cache) {
        free(cache);
    }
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
    flock_steering_t steering = turn->cache == &no_cache
                                    ? steer_crisply(&settings->crisp, outlook)
                                    : steer_fuzzily(&((const fuzzy_cache_t *)turn->cache)->rules, outlook);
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
};
