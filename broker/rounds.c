#include "broker/broker.h"

#include "broker/events.h"
#include "broker/post.h"
#include "broker/radio.h"
#include "broker/services.h"
#include "ontology/bind.h"
#include "ontology/codec.h"

#include <inttypes.h>

static void open_round(broker_t *self, bool wakes)
{
    self->called_count = 0;
    for (size_t i = 0; i < self->member_count; i++) {
        member_t *member = &self->members[i];
        member->woken = wakes && member->wake != WAKE_NEVER && member->wake <= self->tick;
        if (!member->down && (member->woken || member->mailbox.count > 0)) {
            member->turn = TURN_AWAITED;
            member->inbox_count = member->mailbox.count;
            self->called[self->called_count++] = i;
        }
    }
    self->awaited_count = self->called_count;
}

void broker_begin_tick(broker_t *self)
{
    events_apply_due(self);
    radio_deliver_due(self);
    services_send_percepts(self);
    self->phase = BROKER_TICKING;
    self->rounds_left = self->plan->scenario->limits.rounds;
    open_round(self, true);
}

void broker_begin_errand(broker_t *self)
{
    self->phase = BROKER_ERRAND;
    self->rounds_left = self->plan->scenario->limits.rounds;
    open_round(self, false);
}

bool broker_answer(broker_t *self, size_t index, const wire_done_t *done, problem_t *problem)
{
    if (done->outbox.kind != VALUE_LIST) {
        return problem_set(problem, "outbox: expected a list");
    }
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
    }
    self->members[index].answer = *done;
    self->members[index].turn = TURN_ANSWERED;
    self->awaited_count--;
    return true;
}

static void commit_memory(broker_t *self, size_t index)
{
    member_t *member = &self->members[index];
    buffer_clear(&self->encoded);
    codec_encode(&self->encoded, &member->answer.memory);
    bool still_empty = member->memory.size == 0 && member->answer.memory.count == 0;
    if (!still_empty && !bytes_equal(buffer_bytes(&self->encoded), buffer_bytes(&member->memory))) {
        broker_set_memory(self, index, buffer_bytes(&self->encoded));
        broker_hash(self, bytes_of_string(broker_name(self, index)));
        broker_hash(self, buffer_bytes(&member->memory));
    }
}

static void commit(broker_t *self, size_t index)
{
    member_t *member = &self->members[index];
    member->turn = TURN_NONE;
    member->first = false;
    if (member->answer.has_wake || member->woken) {
        member->wake = member->answer.has_wake ? member->answer.wake : WAKE_NEVER;
    }
    if (member->answer.has_memory) {
        commit_memory(self, index);
    }
    post_outbox(self, index, &member->answer.outbox);
}

static void step_world(broker_t *self)
{
    const plan_t *plan = self->plan;
    world_call_t call = broker_call(self, "environment.step", self->tick, 0);
    plan->stage->step(plan->world, &call);
    value_t state = lift_content(&self->scratch, plan->stage->save(plan->world, &self->scratch));
    buffer_clear(&self->encoded);
    codec_encode(&self->encoded, &state);
    broker_hash(self, buffer_bytes(&self->encoded));
    self->digest = self->chain;
    self->tick++;
    self->round = 0;
}

void broker_advance(broker_t *self)
{
    /* Every inbox is emptied before any outbox is posted, so a late name has as much room as an early one. */
    for (size_t i = 0; i < self->called_count; i++) {
        member_t *member = &self->members[self->called[i]];
        if (member->turn == TURN_ANSWERED && self->observer.turn) {
            self->observer.turn(self->observer.context, self->called[i]);
        }
        mailbox_drop_oldest(&member->mailbox, member->turn == TURN_ANSWERED ? member->inbox_count : 0);
    }
    for (size_t i = 0; i < self->called_count; i++) {
        if (self->members[self->called[i]].turn == TURN_ANSWERED) {
            commit(self, self->called[i]);
        }
    }
    self->round++;
    self->called_count = 0;
    if (--self->rounds_left > 0) {
        open_round(self, false);
    }
    if (self->called_count == 0) {
        if (self->phase == BROKER_TICKING) {
            step_world(self);
        }
        self->phase = BROKER_RESTING;
    }
    arena_reset(&self->scratch);
}
