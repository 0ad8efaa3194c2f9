/* The goal game's table, and who may say what to it. */
#include "environment/audit.h"
#include "environment/bodies.h"
#include "environment/care.h"
#include "environment/combat.h"
#include "environment/goals.h"
#include "environment/metrics.h"
#include "environment/percepts.h"
#include "environment/revival.h"
#include "environment/roster.h"
#include "environment/scene.h"
#include "environment/scenery.h"
#include "environment/setup.h"
#include "environment/state.h"

#include <muster/alloc.h>
#include <string.h>

typedef struct {
    performative_t performative;
    bool for_spawns; /* or else for soldiers */
    const type_t *subject;
    const char *deed; /* completes "only a soldier can" */
    void (*take)(campaign_t *self, world_call_t *call, size_t unit, const message_t *message);
} action_t;

static const action_t actions[] = {
    {MUSTER_REQUEST, false, MOVE_TYPE, "move", campaign_take_move},
    {MUSTER_REQUEST, false, ATTACK_TYPE, "attack", campaign_take_attack},
    {MUSTER_REQUEST, false, CLAIM_TYPE, "claim a goal", campaign_take_claim},
    {MUSTER_CANCEL, false, CLAIM_TYPE, "give up a goal", campaign_take_cancel},
    {MUSTER_QUERY_REF, false, DIRECTIONS_TYPE, "ask for directions", campaign_tell_directions},
    {MUSTER_QUERY_REF, true, CASUALTIES_TYPE, "ask about casualties", campaign_tell_casualties},
    {MUSTER_REQUEST, true, REVIVAL_TYPE, "revive", campaign_take_revival},
};

static part_t part_of(const campaign_t *self, size_t agent)
{
    return agent == NOBODY ? (part_t){NOBODY, NOBODY, NOBODY} : self->parts[agent];
}

static void attempt(campaign_t *self, world_call_t *call, part_t part, const action_t *action, const message_t *message)
{
    size_t unit = action->for_spawns ? part.spawn : part.soldier;
    if (unit == NOBODY) {
        world_refuse(call, message, "only a %s can %s", action->for_spawns ? SPAWN_ROLE : SOLDIER_ROLE, action->deed);
    } else if (action->for_spawns && self->spawns[unit].post == NOBODY) {
        world_refuse(call, message, "your team has no spawn goal");
    } else if (!action->for_spawns && !campaign_is_active(&self->state.soldiers.items[unit])) {
        world_refuse(call, message, "the dead cannot %s", action->deed);
    } else {
        action->take(self, call, unit, message);
    }
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    campaign_t *self = world;
    part_t part = part_of(self, sender);
    for (const action_t *action = actions; action < actions + COUNT_OF(actions); action++) {
        if (message->performative == action->performative && message->content.type == action->subject) {
            attempt(self, call, part, action, message);
            return true;
        }
    }
    if (message->performative != MUSTER_REQUEST || !as_goals(message)) {
        return false;
    }
    if (sender != NOBODY && part.team == NOBODY) {
        world_refuse(call, message, "you are in no team that plays");
    } else {
        campaign_tell_goals(self, call, part.team, message);
    }
    return true;
}

static void overhear(void *world, size_t sender, const message_t *message)
{
    campaign_t *self = world;
    size_t team = part_of(self, sender).team;
    if (message->performative == MUSTER_CFP && as_goal(message) && team != NOBODY) {
        self->state.tallies.items[team].auctions++;
    }
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    campaign_t *self = world;
    part_t part = part_of(self, agent);
    if (part.spawn != NOBODY) {
        self->state.spawns_down.items[part.spawn] = !up;
    } else if (part.soldier != NOBODY) {
        campaign_soldier_t *body = &self->state.soldiers.items[part.soldier];
        body->down = !up;
        body->has_move = body->has_attack = body->has_revived_by = false;
        campaign_drop_claim(self, call, part.soldier, "you went down before the draw");
        campaign_release(self, part.soldier);
    }
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    size_t soldier = part_of(world, agent).soldier;
    return soldier == NOBODY ? (content_t){0} : (content_t){topic, campaign_sense(world, call->scratch, soldier)};
}

static void step(void *world, world_call_t *call)
{
    campaign_t *self = world;
    memcpy(self->before, self->state.soldiers.items, self->state.soldiers.count * sizeof *self->before);
    campaign_settle_claims(self, call);
    campaign_fight(self, call->scratch);
    campaign_march(self, &call->random);
    campaign_revive(self, &call->random);
    campaign_tend(self, call);
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return campaign_state_content(&((const campaign_t *)world)->state);
}

static scene_t scene(void *world, arena_t *scratch)
{
    return campaign_scene(world, scratch);
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    return campaign_scenery(world, scratch);
}

static content_t metrics(void *world, arena_t *scratch)
{
    return campaign_metrics_content(campaign_metrics(world, scratch));
}

static bool audit(void *world, problem_t *problem)
{
    return campaign_audit(world, problem);
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    return campaign_new(setup, random, problem);
}

/* Each live setting is read where it is used, and any value in its range will do. */
static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    ((campaign_t *)world)->settings = setup->settings;
    return true;
}

static bool admit(void *world, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    return campaign_recruit(world, setup->cast, first, random, problem) && configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    return campaign_load(world, state, problem);
}

static void destroy(void *world)
{
    campaign_t *self = world;
    campaign_destroy(&self);
}

static const world_role_t roles[] = {{SOLDIER_ROLE, NULL}, {MEDIC_ROLE, NULL}, {SPAWN_ROLE, NULL}, {0}};
static const type_t *const topics[] = {NEIGHBOURHOOD_TYPE, NULL};

const world_t goal_game_world = {
    .name = "goal-game",
    .vocabulary = &goal_game_vocabulary,
    .settings = GOAL_GAME_SETTINGS_TYPE,
    .state = CAMPAIGN_STATE_TYPE,
    .tick_rate = 30,
    .roles = roles,
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .overhear = overhear,
              .presence = presence,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .scenery = scenery,
              .audit = audit},
};

WORLD_PLUGIN(goal_game_world);
