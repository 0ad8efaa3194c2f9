#include "broker/broker.h"

#include "broker/events.h"
#include "broker/post.h"
#include "broker/radio.h"
#include "broker/services.h"
#include "ontology/codec.h"

#include <inttypes.h>

/* One that is down is noted again when it comes up. */
static void ring_alarms(broker_t *self)
{
    size_t count = diary_take(&self->alarms, self->tick, self->called);
    for (const size_t *index = self->called; index < self->called + count; index++) {
        member_t *member = &self->members[*index];
        if (member->down || member->wake == WAKE_NEVER) {
            continue;
        }
        member->woken = member->wake <= self->tick;
        diary_note(member->woken ? &self->mail : &self->alarms, *index, member->wake);
    }
}

static void open_round(broker_t *self)
{
    size_t count = diary_take(&self->mail, self->tick, self->called);
    self->called_count = 0;
    for (size_t i = 0; i < count; i++) {
        member_t *member = &self->members[self->called[i]];
        if (!member->down && (member->woken || member->mailbox.count > 0)) {
            member->turn = TURN_AWAITED;
            member->outbox_skimmed = false;
            member->inbox_count = member->mailbox.count;
            self->called[self->called_count++] = self->called[i];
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
    ring_alarms(self);
    open_round(self);
}

void broker_begin_errand(broker_t *self)
{
    self->phase = BROKER_ERRAND;
    self->rounds_left = self->plan->scenario->limits.rounds;
    open_round(self);
}

void broker_accept(broker_t *self, size_t index, const response_t *response)
{
    self->members[index].answer = *response;
    self->members[index].turn = TURN_ANSWERED;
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
    member_t *member = &self->members[index];
    bytes_t memory = member->answer.memory;
    bool still_empty = member->memory.size == 0 && memory.size == 1;
    if (!still_empty && !bytes_equal(memory, buffer_bytes(&member->memory))) {
        broker_set_memory(self, index, memory);
        broker_hash(self, bytes_of_string(broker_name(self, index)));
        broker_hash(self, memory);
    }
}

static void commit(broker_t *self, size_t index)
{
    member_t *member = &self->members[index];
    const response_t *answer = &member->answer;
    member->turn = TURN_NONE;
    member->first = false;
    member->wake = answer->has_wake ? answer->wake : member_standing_wake(member);
    if (answer->has_wake) {
        diary_note(&self->alarms, index, member->wake);
    }
    if (answer->memory.size > 0) {
        commit_memory(self, index);
    }
    if (answer->outbox) {
        post_outbox(self, index, answer->outbox);
    }
    post_drafts(self, index, answer->drafts, answer->draft_count);
    if (self->observer.applied) {
        self->observer.applied(self->observer.context, index);
    }
}

static void step_world(broker_t *self)
{
    const plan_t *plan = self->plan;
    world_call_t call = broker_call(self, "environment.step", self->tick, 0);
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
        self->members[self->called[i]].woken = false;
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
