#include "agents/walker/walker.h"

#include "agents/walker/crisp.h"
#include "agents/walker/fuzzy.h"

#include <muster/alloc.h>
#include <stdlib.h>

typedef struct {
    bool is_fuzzy;
    rule_base_t fuzzy;
    arena_t arena;
} habits_t;

static void release(void *cache)
{
    habits_t *habits = cache;
    arena_release(&habits->arena);
    free(habits);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const flock_settings_t *settings = config->settings;
    const flock_walker_settings_t *own = config->own_settings;
    habits_t *habits = alloc_zeroed(1, sizeof *habits);
    habits->is_fuzzy = (own->has_rules ? own->rules : settings->rules) == FLOCK_RULES_FUZZY;
    const char *blamed = NULL;
    if (habits->is_fuzzy && !rule_base_read(&habits->arena, &settings->fuzzy, &habits->fuzzy, &blamed, problem)) {
        release(habits);
        return NULL;
    }
    return habits;
}

static void open_eyes(muster_turn_t *turn)
{
    muster_subscribe(turn, FLOCK_OUTLOOK_TYPE, 1);
}

static void steer(muster_turn_t *turn, const muster_message_t *message)
{
    if (!message_is_from_environment(message)) {
        return;
    }
    const habits_t *habits = turn->cache;
    const flock_settings_t *settings = turn->config->settings;
    const flock_outlook_t *outlook = as_flock_outlook(message);
    flock_steering_t wish =
        habits->is_fuzzy ? steer_fuzzily(&habits->fuzzy, outlook) : steer_crisply(&settings->crisp, outlook);
    if (wish.turn != outlook->turn || wish.pace != outlook->pace) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, flock_steering_content(&wish));
    }
}

static const muster_handler_t handlers[] = {{MUSTER_INFORM, FLOCK_OUTLOOK_TYPE, steer}, {0}};

const muster_role_t walker_role = {
    .settings = FLOCK_SETTINGS_TYPE,
    .own_settings = FLOCK_WALKER_SETTINGS_TYPE,
    .configure = configure,
    .release = release,
    .start = open_eyes,
    .handlers = handlers,
};
