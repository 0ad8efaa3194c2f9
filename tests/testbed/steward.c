/* Asks for its team's tasks at intervals, and auctions the first one that has no owner. */
#include "concepts/memories.h"
#include "concepts/testbed.h"

#include <muster/agent.h>

enum { AUCTION_TICKS = 4 };

static void review(muster_turn_t *turn)
{
    const testbed_settings_t *settings = turn->config->settings;
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, tasks_content(&(tasks_t){0}));
    muster_after(turn, "review", muster_ticks(turn->config, settings->review_s));
}

/* The runners first see where they are at tick 1. */
static void start(muster_turn_t *turn)
{
    muster_after(turn, "review", 2);
}

static void auction(muster_turn_t *turn, const muster_message_t *message)
{
    const tasks_t *list = as_tasks(message);
    for (size_t i = 0; i < list->tasks.count && !muster_is_calling(turn, TASK_TYPE); i++) {
        if (!list->tasks.items[i].owner) {
            muster_call_team(turn, task_content(&list->tasks.items[i]), AUCTION_TICKS);
        }
    }
}

static const muster_message_t *decide(muster_turn_t *turn, const muster_tender_t *tender)
{
    const muster_message_t *best = NULL;
    for (size_t i = 0; i < tender->proposal_count; i++) {
        if (!best || as_bid(&tender->proposals[i])->distance < as_bid(best)->distance) {
            best = &tender->proposals[i];
        }
    }
    if (best) {
        muster_send(turn, MUSTER_INFORM, "user", tender->conversation, bid_content(as_bid(best)));
    }
    return best;
}

static const muster_role_t steward = {
    .settings = TESTBED_SETTINGS_TYPE,
    .memory = STEWARD_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, TASKS_TYPE, auction}, {0}},
    .timers = (const muster_timer_t[]){{"review", review}, {0}},
    .contracts = (const muster_contract_t[]){{TASK_TYPE, BID_TYPE, .decide = decide}, {0}},
};

MUSTER_ROLE(steward);
