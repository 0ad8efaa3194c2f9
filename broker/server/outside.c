#include "broker/server/outside.h"

#include "broker/core/events.h"
#include "broker/server/dispatch.h"
#include "broker/server/recovery.h"
#include "broker/server/witness.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

receipt_t *outside_receipt(server_t *self, const char *id)
{
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        if (strcmp(self->receipts[i].id.text, id) == 0) {
            return &self->receipts[i];
        }
    }
    return NULL;
}

static void clear_receipt(receipt_t *receipt)
{
    free(receipt->error);
    buffer_release(&receipt->replies);
    *receipt = (receipt_t){0};
}

receipt_t *outside_new_receipt(server_t *self, const char *id)
{
    receipt_t *receipt = &self->receipts[self->receipt_count++ % RECEIPTS_KEPT];
    self->collecting = self->collecting == receipt ? NULL : self->collecting;
    clear_receipt(receipt);
    receipt->id = token_of(id);
    return receipt;
}

static void apply_event(server_t *self, const journal_entry_t *entry, receipt_t *receipt)
{
    const event_t *event = &entry->event;
    problem_t problem;
    witness_begin(self);
    int64_t messages = self->broker->messages;
    if (event->has_send) {
        self->collecting = receipt;
        self->injected_id = messages + 1;
    }
    if (!event_apply(self->broker, event, &problem)) {
        self->collecting = event->has_send ? NULL : self->collecting;
        if (receipt) {
            receipt->error = alloc_string(problem.text);
        }
        return;
    }
    witness_change(self, entry);
    if (event_needs_delivery(self->broker, event, messages)) {
        self->collecting = receipt;
        broker_begin_delivery(self->broker);
    } else if (event->kill) {
        dispatch_excuse(self, cast_index(&self->broker->plan->roster, event->kill));
    }
}

static void apply(server_t *self, const journal_entry_t *entry)
{
    if (entry->answer_of) {
        witness_change(self, entry);
        dispatch_stand_in(self, entry->answer_of, entry->answer);
        return;
    }
    receipt_t *receipt = entry->id ? outside_new_receipt(self, entry->id) : NULL;
    if (entry->has_event) {
        apply_event(self, entry, receipt);
    }
    self->hold_at = entry->has_hold_at ? entry->hold_at : self->hold_at;
    self->speed = entry->has_speed ? entry->speed : self->speed;
    self->stopping = self->stopping || entry->stop;
    self->checkpoint_wanted = true;
}

static bool append(server_t *self, journal_entry_t *entry, problem_t *problem)
{
    if (self->journal.backlog_count > 0) {
        return problem_set(problem, "the run no longer follows its journal");
    }
    if (entry->has_event || entry->answer_of) {
        recovery_mark_change(self);
    }
    entry->tick = self->broker->tick;
    entry->round = self->broker->round;
    entry->in_round = self->broker->phase != BROKER_RESTING;
    return journal_append(&self->journal, entry, problem);
}

bool outside_submit(server_t *self, journal_entry_t entry, problem_t *problem)
{
    if (!append(self, &entry, problem)) {
        return false;
    }
    apply(self, &entry);
    return true;
}

bool outside_keep_answer(server_t *self, const seat_t *seat, bytes_t frame, problem_t *problem)
{
    journal_entry_t entry = {.answer_of = server_name(self, seat), .answer = frame};
    if (!append(self, &entry, problem)) {
        return false;
    }
    witness_change(self, &entry);
    return true;
}

/* A moment that has passed counts too: only an agent that breaks its contract can make the replay miss one. */
static bool is_due(const broker_t *broker, const journal_entry_t *entry)
{
    bool in_round = broker->phase != BROKER_RESTING;
    if (in_round && entry->has_event && event_needs_rest(&entry->event)) {
        return false;
    }
    if (entry->tick != broker->tick || entry->round != broker->round) {
        return entry->tick != broker->tick ? entry->tick < broker->tick : entry->round < broker->round;
    }
    return in_round || !entry->in_round;
}

static void follow_trace(server_t *self)
{
    for (const trace_change_t *change = NULL; (change = replayer_peek(self->replayer));) {
        journal_entry_t entry = {.tick = self->broker->tick,
                                 .round = change->round,
                                 .in_round = change->in_round,
                                 .has_event = change->has_event,
                                 .event = change->event,
                                 .answer_of = change->answer_of,
                                 .answer = change->answer};
        if (!is_due(self->broker, &entry)) {
            return;
        }
        if (change->has_fault) {
            broker_add_fault(self->broker, &change->fault);
        }
        replayer_pop(self->replayer);
        apply(self, &entry);
    }
}

void outside_replay_due(server_t *self)
{
    follow_trace(self);
    while (self->journal.backlog_count > 0 && is_due(self->broker, *self->journal.backlog)) {
        apply(self, journal_take(&self->journal));
    }
}

void outside_release(server_t *self)
{
    for (size_t i = 0; i < RECEIPTS_KEPT; i++) {
        clear_receipt(&self->receipts[i]);
    }
}
