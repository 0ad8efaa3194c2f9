#include "broker/core/broker.h"

#include "broker/core/events.h"
#include "broker/core/outbox.h"
#include "broker/core/post.h"
#include "broker/core/services.h"
#include "ontology/codec.h"

#include <inttypes.h>

/* An agent that is down is skipped; its timers are set again when it comes up. */
static void wake_agents(broker_t *self)
{
    size_t count = timers_take(&self->alarms, self->tick, self->called);
    for (const size_t *index = self->called; index < self->called + count; index++) {
        broker_agent_t *agent = &self->agents[*index];
        if (agent->down || agent->wake == WAKE_NEVER) {
            continue;
        }
        agent->woken = agent->wake <= self->tick;
        timers_note(agent->woken ? &self->mail : &self->alarms, *index, agent->wake);
    }
}

static void open_round(broker_t *self)
{
    size_t count = timers_take(&self->mail, self->tick, self->called);
    self->called_count = 0;
    for (size_t i = 0; i < count; i++) {
        broker_agent_t *agent = &self->agents[self->called[i]];
        if (!agent->down && (agent->woken || agent->mailbox.count > 0)) {
            agent->turn = TURN_AWAITED;
            agent->outbox_unpacked = false;
            agent->inbox_count = agent->mailbox.count;
            self->called[self->called_count++] = self->called[i];
        }
    }
    self->awaited_count = self->called_count;
}

void broker_begin_tick(broker_t *self)
{
    events_apply_due(self);
    post_deliver_delayed(self);
    services_send_percepts(self);
    self->phase = BROKER_TICKING;
    self->rounds_left = self->plan->scenario->limits.rounds;
    wake_agents(self);
    open_round(self);
}

void broker_begin_delivery(broker_t *self)
{
    self->phase = BROKER_DELIVERING;
    self->rounds_left = self->plan->scenario->limits.rounds;
    open_round(self);
}

void broker_accept(broker_t *self, size_t index, const response_t *response)
{
    self->agents[index].answer = *response;
    self->agents[index].turn = TURN_ANSWERED;
    self->awaited_count--;
}

bool broker_answer(broker_t *self, size_t index, const wire_done_t *done, problem_t *problem)
{
    if (done->outbox.kind != VALUE_LIST) {
        return problem_set(problem, "outbox: expected a list");
    }
    response_t response = {.outbox = &done->outbox, .has_wake = done->has_wake, .wake = done->wake};
    if (done->has_memory) {
        if (done->memory.kind != VALUE_MAP) {
            return problem_set(problem, "memory: expected a map");
        }
        buffer_clear(&self->encoded);
        codec_encode(&self->encoded, &done->memory);
        int64_t limit = self->plan->scenario->limits.memory_bytes;
        if (self->encoded.size > (size_t)limit) {
            return problem_set(problem, "memory: %zu bytes is above the limit of %" PRId64 " (limits.memory_bytes)",
                               self->encoded.size, limit);
        }
        response.memory =
            (bytes_t){arena_copy(&self->scratch, self->encoded.data, self->encoded.size), self->encoded.size};
    }
    broker_accept(self, index, &response);
    return true;
}

static void commit_memory(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    bytes_t memory = agent->answer.memory;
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
    const response_t *answer = &agent->answer;
    agent->turn = TURN_NONE;
    agent->first = false;
    agent->wake = answer->has_wake ? answer->wake : broker_standing_wake(agent);
    if (answer->has_wake) {
        timers_note(&self->alarms, index, agent->wake);
    }
    if (answer->memory.size > 0) {
        commit_memory(self, index);
    }
    if (answer->outbox) {
        outbox_post(self, index, answer->outbox);
    }
    outbox_post_drafts(self, index, answer->drafts, answer->draft_count);
    if (self->observer.applied) {
        self->observer.applied(self->observer.context, index);
    }
}

static void step_world(broker_t *self)
{
    const plan_t *plan = self->plan;
    world_call_t call = post_world_call(self, "environment.step", self->tick, 0);
    plan->stage->step(plan->world, &call);
    content_t state = plan->stage->save(plan->world, &self->scratch);
    buffer_clear(&self->encoded);
    codec_encode_content(&self->encoded, state);
    broker_hash(self, buffer_bytes(&self->encoded));
    self->digest = self->chain;
    self->tick++;
    self->round = 0;
}

void broker_advance(broker_t *self)
{
    /* Every inbox is emptied before any outbox is posted, so an agent's place in the roster does not decide
     * how much room its mailbox has. */
    for (size_t i = 0; i < self->called_count; i++) {
        broker_agent_t *agent = &self->agents[self->called[i]];
        if (agent->turn == TURN_ANSWERED && self->observer.turn) {
            self->observer.turn(self->observer.context, self->called[i]);
        }
        mailbox_drop_oldest(&agent->mailbox, agent->turn == TURN_ANSWERED ? agent->inbox_count : 0);
    }
    for (size_t i = 0; i < self->called_count; i++) {
        if (self->agents[self->called[i]].turn == TURN_ANSWERED) {
            commit(self, self->called[i]);
        }
        self->agents[self->called[i]].woken = false;
    }
    self->round++;
    self->called_count = 0;
    if (--self->rounds_left > 0) {
        open_round(self);
    }
    if (self->called_count == 0) {
        if (self->phase == BROKER_TICKING) {
            step_world(self);
        }
        self->phase = BROKER_RESTING;
    }
    arena_reset(&self->scratch);
}
