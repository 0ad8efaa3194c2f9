#include "agents/soldier/soldier.h"

#include "agents/soldier/auction.h"
#include "agents/soldier/navigator.h"
#include "agents/soldier/walking.h"

#include <string.h>

static void revise_beliefs(muster_turn_t *turn, const neighbourhood_t *percept)
{
    soldier_memory_t *self = turn->memory;
    const char **neighbours = ARENA_NEW(turn->arena, const char *, percept->neighbours.count);
    for (size_t i = 0; i < percept->neighbours.count; i++) {
        neighbours[i] = percept->neighbours.items[i].name;
    }
    self->beliefs = (soldier_beliefs_t){percept->place, percept->health, {neighbours, percept->neighbours.count}};
    if (self->claim.tick != turn->tick) {
        self->has_claim = false; /* it has been settled, and the percept shows how */
    }
    if (percept->health <= 0) {
        muster_abandon_calls(turn, GOAL_TYPE);
    }
}

static soldier_activity_t activity_for(const goal_t *goal)
{
    if (goal->type == GOAL_TYPE_ROAM) {
        return SOLDIER_ACTIVITY_ROAM;
    }
    return goal->has_destination ? SOLDIER_ACTIVITY_FETCH : SOLDIER_ACTIVITY_DELIVER;
}

/* It intends the goal that the environment says it owns, so nothing stale outlives a percept. */
static void revise_intention(soldier_intention_t *intention, const neighbourhood_t *percept)
{
    const goal_t *goal = &percept->goal;
    if (!percept->has_goal) {
        *intention = (soldier_intention_t){.activity = percept->health > 0 ? SOLDIER_ACTIVITY_IDLE
                                                                           : SOLDIER_ACTIVITY_AWAIT_REVIVAL};
        return;
    }
    if (intention->target != goal->target) {
        intention->route.count = 0;
    }
    intention->activity = activity_for(goal);
    intention->goal = goal->name;
    intention->has_priority = intention->has_target = true;
    intention->priority = goal->priority;
    intention->target = goal->target;
}

/* How many teammates come before it by name. It is asked in every tick, of teams that may have hundreds. */
static int64_t rank_in_team(const muster_config_t *config)
{
    size_t low = 0;
    for (size_t high = config->teammate_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(config->teammates[middle].name, config->name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (int64_t)low;
}

/* Teammates take turns, evenly spread over the period, so they seldom auction one goal at once. */
static bool is_time_to_review(const muster_turn_t *turn)
{
    const muster_config_t *config = turn->config;
    const goal_game_settings_t *settings = config->settings;
    int64_t period = muster_ticks(config, settings->review_s);
    return turn->tick % period == rank_in_team(config) * period / ((int64_t)config->teammate_count + 1);
}

static bool could_do_better(const soldier_memory_t *self, const goal_game_settings_t *settings)
{
    for (size_t i = 0; i < settings->goals.count; i++) {
        const goal_setting_t *goal = &settings->goals.items[i];
        if (soldier_pursues(goal->type) && soldier_is_free_for(self, goal->priority)) {
            return true;
        }
    }
    return false;
}

static void review_goals(muster_turn_t *turn)
{
    soldier_memory_t *self = turn->memory;
    if (could_do_better(self, turn->config->settings)) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, goals_content(&(goals_t){0}));
    } else {
        self->has_award = false; /* it will not see what becomes of that goal */
    }
}

static void attack_the_weakest(muster_turn_t *turn, const neighbourhood_t *percept)
{
    const neighbour_t *weakest = NULL;
    for (size_t i = 0; i < percept->neighbours.count; i++) {
        const neighbour_t *other = &percept->neighbours.items[i];
        if (other->has_exposed && (!weakest || other->health < weakest->health)) {
            weakest = other;
        }
    }
    if (weakest) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, attack_content(&(attack_t){weakest->name}));
    }
}

static void perceive(muster_turn_t *turn, const muster_message_t *message)
{
    soldier_memory_t *self = turn->memory;
    if (!message_is_from_environment(message)) {
        return;
    }
    revise_beliefs(turn, as_neighbourhood(message));
    revise_intention(&self->intention, as_neighbourhood(message));
    attack_the_weakest(turn, as_neighbourhood(message));
    if (self->intention.has_target) {
        soldier_walk(turn);
    }
    if (!muster_is_calling(turn, GOAL_TYPE) && is_time_to_review(turn)) {
        review_goals(turn);
    }
}

static void deliberate(muster_turn_t *turn, const muster_message_t *message)
{
    soldier_memory_t *self = turn->memory;
    if (!message_is_from_environment(message) || muster_is_calling(turn, GOAL_TYPE)) {
        return;
    }
    auction_review_award(self, as_goals(message));
    const goal_t *goal = soldier_choose_goal(turn, as_goals(message));
    if (goal) {
        auction_open(turn, goal);
    }
}

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, NEIGHBOURHOOD_TYPE, 1);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    const goal_game_settings_t *settings = config->settings;
    return navigator_new(settings->map, problem);
}

static void release(void *cache)
{
    navigator_t *navigator = cache;
    navigator_destroy(&navigator);
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, NEIGHBOURHOOD_TYPE, perceive},
    {MUSTER_INFORM, GOALS_TYPE, deliberate},
    {0},
};

const muster_role_t soldier_role = {
    .settings = GOAL_GAME_SETTINGS_TYPE,
    .memory = SOLDIER_MEMORY_TYPE,
    .configure = configure,
    .release = release,
    .start = start,
    .handlers = handlers,
    .contracts = auction_contracts,
    .is_thread_safe = true,
};
