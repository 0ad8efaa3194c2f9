/* Bids for tasks and runs to the one that it wins. With none, it strolls east. */
#include "concepts/memories.h"
#include "concepts/testbed.h"

#include <muster/agent.h>

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, SIGHT_TYPE, 1);
}

static void run(muster_turn_t *turn, const muster_message_t *percept)
{
    const testbed_settings_t *settings = turn->config->settings;
    const sight_t *sight = as_sight(percept);
    runner_memory_t *memory = turn->memory;
    memory->beliefs = (runner_beliefs_t){.at = sight->at, .is_busy = sight->has_target};
    memory->strides++;

    vec2_t way = sight->has_target ? vec2_sub(sight->target, sight->at) : (vec2_t){1, 0};
    double veer = random_between(&turn->random, -0.5, 0.5) * settings->spread * M_PI / 180;
    double length = settings->gait == GAIT_HALTING ? random_between(&turn->random, 0, 1) : 1;
    move_t move = {.by = vec2_polar(maths_atan2(way.y, way.x) + veer, length)};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, move_content(&move));
}

static const char *bid(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    const runner_beliefs_t *beliefs = &((runner_memory_t *)turn->memory)->beliefs;
    const task_t *task = as_task(call);
    *(bid_t *)proposal = (bid_t){.task = task->name, .distance = vec2_distance(beliefs->at, task->at)};
    return beliefs->is_busy ? "I have a task" : NULL;
}

static const char *claim(muster_turn_t *turn, const muster_message_t *award)
{
    claim_t content = {.task = as_task(award)->name};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, award->conversation, claim_content(&content));
    return NULL;
}

static const muster_role_t runner = {
    .settings = TESTBED_SETTINGS_TYPE,
    .memory = RUNNER_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, SIGHT_TYPE, run}, {0}},
    .contracts = (const muster_contract_t[]){{TASK_TYPE, BID_TYPE, .bid = bid, .perform = claim}, {0}},
};

MUSTER_ROLE(runner);
