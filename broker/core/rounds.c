#include "broker/core/broker.h"

#include "broker/core/activation.h"
#include "broker/core/calls.h"
#include "broker/core/events.h"
#include "broker/core/learners.h"
#include "broker/core/match.h"
#include "broker/core/outbox.h"
#include "broker/core/outside.h"
#include "broker/core/percepts.h"
#include "broker/core/population.h"
#include "broker/core/post.h"

#include <stdlib.h>

/* An agent that is down is skipped; its timers are set again when it comes up. */
static void wake_agents(broker_t *self)
{
    timers_take(&self->alarms, self->tick, &self->due);
    for (size_t i = 0; i < self->due.count; i++) {
        size_t index = self->due.items[i];
        broker_agent_t *agent = &self->agents[index];
        if (agent->down || agent->wake == WAKE_NEVER) {
            continue;
        }
        agent->woken = agent->wake <= self->tick;
        if (agent->woken) {
            broker_note_pending(self, index);
        } else {
            timers_note(&self->alarms, index, agent->wake);
        }
    }
}

static int compare_indexes(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Moves the pending agents to `called`, in order. If they are many, a pass over all agents is faster than sorting. */
static void call_pending(broker_t *self)
{
    enum { SPARSE = 32 };
    agent_list_t spare = {self->called.items, 0, self->called.capacity};
    agent_list_t *called = &self->called;
    *called = self->pending;
    self->pending = spare;
    size_t sorted = 1;
    while (sorted < called->count && called->items[sorted - 1] < called->items[sorted]) {
        sorted++;
    }
    if (sorted < called->count && called->count < self->agent_count / SPARSE) {
        qsort(called->items, called->count, sizeof *called->items, compare_indexes);
    } else if (sorted < called->count) {
        for (size_t i = 0, count = 0; count < called->count; i++) {
            called->items[count] = (uint32_t)i;
            count += self->agents[i].is_pending;
        }
    }
}

static bool needs_turn(const broker_agent_t *agent)
{
    return !agent->down && !agent->is_newborn && (agent->woken || agent->mailbox.count > 0);
}

static void open_round(broker_t *self)
{
    call_pending(self);
    size_t kept = 0;
    for (size_t i = 0; i < self->called.count; i++) {
        broker_agent_t *agent = &self->agents[self->called.items[i]];
        agent->is_pending = false;
        if (needs_turn(agent)) {
            agent->turn = TURN_AWAITED;
            agent->inbox_count = agent->mailbox.count;
            self->called.items[kept++] = self->called.items[i];
        }
    }
    self->called.count = kept;
}

/* Calls those that act in this tick. It must be exactly those, since their number decides how they are shuffled. */
static void call_for_activation(broker_t *self)
{
    timers_take(&self->percepts, self->tick, &self->due);
    for (size_t i = 0; i < self->due.count; i++) {
        broker_note_pending(self, self->due.items[i]);
    }
    for (size_t i = 0; self->learner_count > 0 && i < self->agent_count; i++) {
        if (learners_holds_action(self, i)) {
            broker_note_pending(self, i);
        }
    }
    call_pending(self);
    size_t kept = 0;
    for (size_t i = 0; i < self->called.count; i++) {
        size_t index = self->called.items[i];
        self->agents[index].is_pending = false;
        if (percepts_are_due(self, index) || needs_turn(&self->agents[index]) || learners_holds_action(self, index)) {
            self->called.items[kept++] = (uint32_t)index;
        }
    }
    self->called.count = kept;
}

static void activate_until_one_is_called(broker_t *self)
{
    bool is_random = self->phase == BROKER_TICKING && self->plan->stage->activation != ACTIVATION_SIMULTANEOUS;
    while (is_random && self->called.count == 0 && activation_next(self)) {
        self->rounds_left = self->plan->scenario->limits.rounds;
        open_round(self);
    }
}

void broker_begin_tick(broker_t *self)
{
    events_apply_due(self);
    post_deliver_delayed(self);
    outside_post(self, false);
    match_begin_tick(self);
    self->phase = BROKER_TICKING;
    self->rounds_left = self->plan->scenario->limits.rounds;
    if (self->plan->stage->activation == ACTIVATION_SIMULTANEOUS) {
        percepts_send_all(self);
        for (size_t i = 0; self->learner_count > 0 && i < self->agent_count; i++) {
            learners_activate(self, i);
        }
        wake_agents(self);
        open_round(self);
    } else {
        wake_agents(self);
        call_for_activation(self);
        activation_draw_order(self);
        activate_until_one_is_called(self);
    }
}

void broker_begin_delivery(broker_t *self)
{
    self->phase = BROKER_DELIVERING;
    self->rounds_left = self->plan->scenario->limits.rounds;
    open_round(self);
}

static void commit_memory(broker_t *self, size_t index, bytes_t memory)
{
    const broker_agent_t *agent = &self->agents[index];
    bool still_empty = agent->memory.size == 0 && memory.size == 1;
    if (!still_empty && !bytes_equal(memory, buffer_bytes(&agent->memory))) {
        broker_set_memory(self, index, memory);
        broker_hash(self, bytes_of_string(broker_name(self, index)));
        broker_hash(self, memory);
    }
}

static void commit(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    response_t answer = agent->answer;
    agent->answer.drafts = NULL;
    agent->turn = TURN_NONE;
    agent->wake = answer.has_wake ? answer.wake : broker_standing_wake(agent);
    agent->first = agent->woken = false;
    if (answer.has_wake) {
        timers_note(&self->alarms, index, agent->wake);
    }
    if (answer.memory.size > 0) {
        commit_memory(self, index, answer.memory);
    }
    if (answer.drafts) {
        outbox_post(self, index, &answer);
    }
    if (self->observer.applied) {
        self->observer.applied(self->observer.context, index);
    }
}

static void apply_answers(broker_t *self)
{
    /* Every inbox is emptied before any outbox is posted, so an agent's place in the roster does not decide
     * how much room its mailbox has. */
    const agent_list_t *called = &self->called;
    for (size_t i = 0; i < called->count; i++) {
        broker_agent_t *agent = &self->agents[called->items[i]];
        if (agent->turn == TURN_ANSWERED && self->observer.turn) {
            self->observer.turn(self->observer.context, called->items[i]);
        }
        mailbox_drop_oldest(&agent->mailbox, agent->turn == TURN_ANSWERED ? agent->inbox_count : 0);
    }
    self->is_applying = true;
    for (size_t i = 0; i < called->count; i++) {
        if (self->agents[called->items[i]].turn == TURN_ANSWERED) {
            commit(self, called->items[i]);
        }
    }
    self->is_applying = false;
    pool_stock_reset(self->pool_stock, self->pools, self->pool_count);
}

static void end_tick(broker_t *self)
{
    const plan_t *plan = self->plan;
    world_call_t call = call_from_stem(self, self->step_stem, self->tick, 0);
    match_end_tick(self);
    plan->stage->step(plan->world, &call);
    population_settle(self);
    learners_end_tick(self);
    call_settle(self);
    broker_hash_number(self, content_measure(plan->stage->save(plan->world, &self->scratch)).hash);
    self->digest = self->chain;
    self->tick++;
    self->round = 0;
    pool_stock_trim(self->pool_stock);
}

void broker_advance(broker_t *self)
{
    bool was_holding = self->outside.is_holding;
    if (was_holding) {
        outside_post(self, true);
    } else {
        apply_answers(self);
    }
    match_end_round(self);
    self->round++;
    self->called.count = 0;
    self->outside.is_holding = !was_holding && outside_needs_hold(self);
    if (self->outside.is_holding) { /* which does not count towards `limits.rounds` */
        arena_reset(&self->scratch);
        return;
    }
    if (--self->rounds_left > 0) {
        open_round(self);
    }
    activate_until_one_is_called(self);
    if (self->called.count == 0) {
        if (self->phase == BROKER_TICKING) {
            end_tick(self);
        } else {
            population_settle(self);
            call_settle(self);
        }
        self->phase = BROKER_RESTING;
    }
    arena_reset(&self->scratch);
}
