/* The goal game's table, and the dispatch of messages to the environment. */
#include "environment/goal_game.h"

#include <muster/alloc.h>
#include <string.h>

typedef struct {
    performative_t performative;
    bool for_spawns; /* or else for soldiers */
    const type_t *subject;
    const char *verb; /* completes "only a soldier can" */
    void (*handle)(goal_game_t *self, world_call_t *call, size_t unit, const message_t *message);
} action_t;

static const action_t actions[] = {
    {MUSTER_REQUEST, false, MOVE_TYPE, "move", goal_game_handle_move},
    {MUSTER_REQUEST, false, ATTACK_TYPE, "attack", goal_game_handle_attack},
    {MUSTER_REQUEST, false, CLAIM_TYPE, "claim a goal", goal_game_handle_claim},
    {MUSTER_CANCEL, false, CLAIM_TYPE, "give up a goal", goal_game_handle_cancel},
    {MUSTER_QUERY_REF, false, DIRECTIONS_TYPE, "ask for directions", goal_game_answer_directions},
    {MUSTER_QUERY_REF, true, CASUALTIES_TYPE, "ask about casualties", goal_game_answer_casualties},
    {MUSTER_REQUEST, true, REVIVAL_TYPE, "revive", goal_game_handle_revival},
};

static agent_indexes_t indexes_of(const goal_game_t *self, size_t agent)
{
    return agent == NOBODY ? (agent_indexes_t){NOBODY, NOBODY, NOBODY} : self->indexes[agent];
}

static void attempt(goal_game_t *self, world_call_t *call, agent_indexes_t indexes, const action_t *action,
                    const message_t *message)
{
    size_t unit = action->for_spawns ? indexes.spawn : indexes.soldier;
    if (unit == NOBODY) {
        world_refuse(call, message, "only a %s can %s", action->for_spawns ? SPAWN_ROLE : SOLDIER_ROLE, action->verb);
    } else if (action->for_spawns && self->spawns[unit].spawn_goal == NOBODY) {
        world_refuse(call, message, "your team has no spawn goal");
    } else if (!action->for_spawns && !goal_game_is_active(&self->state.soldiers.items[unit])) {
        world_refuse(call, message, "the dead cannot %s", action->verb);
    } else {
        action->handle(self, call, unit, message);
    }
}

static bool handle(goal_game_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    agent_indexes_t indexes = indexes_of(self, sender);
    for (const action_t *action = actions; action < actions + COUNT_OF(actions); action++) {
        if (message->performative == action->performative && message->content.type == action->subject) {
            attempt(self, call, indexes, action, message);
            return true;
        }
    }
    if (message->performative != MUSTER_REQUEST || !as_goals(message)) {
        return false;
    }
    if (sender != NOBODY && indexes.team == NOBODY) {
        world_refuse(call, message, "you are in no team that plays");
    } else {
        goal_game_answer_goals(self, call, indexes.team, message);
    }
    return true;
}

static void overhear(goal_game_t *self, size_t sender, const message_t *message)
{
    size_t team = indexes_of(self, sender).team;
    if (message->performative == MUSTER_CFP && as_goal(message) && team != NOBODY) {
        self->state.tallies.items[team].auctions++;
    }
}

static void presence(goal_game_t *self, world_call_t *call, size_t agent, bool up)
{
    agent_indexes_t indexes = indexes_of(self, agent);
    if (indexes.spawn != NOBODY) {
        self->state.spawns_down.items[indexes.spawn] = !up;
    } else if (indexes.soldier != NOBODY) {
        goal_game_soldier_t *body = &self->state.soldiers.items[indexes.soldier];
        body->down = !up;
        body->has_move = body->has_attack = body->has_revived_by = false;
        goal_game_drop_claim(self, call, indexes.soldier, "you went down before the draw");
        goal_game_release_goal(self, indexes.soldier);
    }
}

static content_t sense(const goal_game_t *self, world_call_t *call, size_t agent, const type_t *topic)
{
    size_t soldier = indexes_of(self, agent).soldier;
    return soldier == NOBODY ? (content_t){0} : (content_t){topic, goal_game_sense(self, call->scratch, soldier)};
}

static void step(goal_game_t *self, world_call_t *call)
{
    memcpy(self->before, self->state.soldiers.items, self->state.soldiers.count * sizeof *self->before);
    goal_game_settle_claims(self, call);
    goal_game_apply_attacks(self, call->scratch);
    goal_game_move_soldiers(self, &call->random);
    goal_game_revive(self, &call->random);
    goal_game_treat_patients(self, call);
}

static content_t save(const goal_game_t *self, arena_t *scratch)
{
    (void)scratch;
    return goal_game_state_content(&self->state);
}

/* Each live setting is read where it is used, and any value in its range will do. */
static bool configure(goal_game_t *self, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    self->settings = setup->settings;
    return true;
}

static bool admit(goal_game_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    return goal_game_add_agents(self, setup->cast, first, random, problem) && configure(self, setup, problem);
}

static const world_role_t roles[] = {{SOLDIER_ROLE, NULL}, {MEDIC_ROLE, NULL}, {SPAWN_ROLE, NULL}, {0}};
static const type_t *const topics[] = {NEIGHBOURHOOD_TYPE, NULL};

const world_t goal_game_world = {
    .name = "goal-game",
    .vocabulary = &goal_game_vocabulary,
    .settings = GOAL_GAME_SETTINGS_TYPE,
    .state = GOAL_GAME_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = goal_game_create,
    .configure = configure,
    .admit = admit,
    .load = goal_game_load,
    .destroy = goal_game_destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .overhear = overhear,
              .presence = presence,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = goal_game_scene,
              .metrics = goal_game_metrics,
              .scenery = goal_game_scenery,
              .audit = goal_game_audit,
              .learning = &goal_game_learning},
};

WORLD_PLUGIN(goal_game_world);
