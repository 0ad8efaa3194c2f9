#include "broker/server/witness.h"

#include "broker/server/newcomers.h"
#include "broker/server/recovery.h"

#include <inttypes.h>
#include <string.h>

static void pass_verdict(server_t *self, bool at_end)
{
    const char *verdict = replayer_verdict(self->replayer, at_end);
    if (verdict) {
        server_fail(self, "%s", verdict);
    }
}

static void see_message(void *context, const message_t *message, bytes_t annotated)
{
    server_t *self = context;
    tap_add(&self->tap, annotated);
    if (!self->recovering && self->tap.listener_count > 0) {
        tap_watch(&self->tap, self->broker, message);
    }
    recorder_add_message(self->recorder, annotated);
    if (self->replayer) {
        replayer_check_message(self->replayer, annotated);
        pass_verdict(self, false); /* the next round could wait for an answer that the trace does not have */
    }
    receipt_t *receipt = self->collecting;
    bool answers_earlier = message->in_reply_to > 0 && message->in_reply_to < self->injected_id;
    if (receipt && !answers_earlier && strcmp(message->receiver, USER_NAME) == 0 &&
        receipt->replies.size < MAILBOX_MAX_BYTES) {
        buffer_append(&receipt->replies, annotated.data, annotated.size);
        receipt->reply_count++;
    }
}

static void see_event(void *context, const event_t *event, const char *refusal)
{
    server_t *self = context;
    self->checkpoint_wanted = true;
    if (refusal && !self->recovering) {
        server_notice(self, NULL, "the event at tick %" PRId64 " was refused: %s", event->tick, refusal);
    }
}

static void see_turn(void *context, size_t agent)
{
    server_t *self = context;
    recorder_add_turn(self->recorder, agent);
    seat_t *seat = &self->seats.all[agent];
    recheck_keep_turn(&seat->recheck, self->broker, agent, seat->house->configuration);
}

static void see_applied(void *context, size_t agent)
{
    recovery_mark_step(context, agent);
}

/* The supervisor tells the user, and hands the fault to the next environment, which could not find it again. */
static void see_fault(void *context, const fault_t *fault)
{
    server_t *self = context;
    const broker_t *broker = self->broker;
    link_send(self->link, fault_content(fault));
    link_drain(self->link);
    trace_change_t change = {broker->round, broker->phase != BROKER_RESTING, .has_fault = true, .fault = *fault};
    recorder_add_change(self->recorder, &change);
    self->checkpoint_wanted = true;
}

static void see_ill_typed(void *context, const char *sender, const char *cause)
{
    server_t *self = context;
    if (!self->recovering) {
        server_notice(self, NULL, "%s sent an ill-typed message at tick %" PRId64 ": %s; any more are only counted",
                      sender, self->broker->tick, cause);
    }
}

static void see_memory(void *context, size_t agent)
{
    server_t *self = context;
    recorder_add_memory(self->recorder, agent);
    replayer_check_memory(self->replayer, agent);
}

static void see_arrival(void *context)
{
    newcomers_seat(context);
}

observer_t witness_observer(server_t *self)
{
    return (observer_t){.message = see_message,
                        .event = see_event,
                        .turn = see_turn,
                        .applied = see_applied,
                        .fault = see_fault,
                        .ill_typed = see_ill_typed,
                        .memory = see_memory,
                        .added = see_arrival,
                        .context = self};
}

bool witness_open(server_t *self, problem_t *problem)
{
    const link_setup_t *setup = self->setup;
    self->replayer = setup->replay ? replayer_open(setup->replay, self->broker, problem) : NULL;
    return self->replayer || !setup->replay;
}

void witness_begin(server_t *self)
{
    if (!self->setup->record || self->recorder || self->failed) {
        return;
    }
    problem_t problem;
    self->recorder = recorder_open(self->setup->record, self->broker, self->trace_place, &problem);
    if (!self->recorder) {
        server_fail(self, "%s", problem.text);
    }
}

void witness_change(server_t *self, const journal_entry_t *entry)
{
    trace_change_t change = {entry->round, entry->in_round,  entry->has_event,
                             entry->event, entry->answer_of, entry->answer};
    recorder_add_change(self->recorder, &change);
}

void witness_flush(server_t *self, bool tick_ended)
{
    problem_t problem;
    if (!recorder_flush(self->recorder, &problem)) {
        server_fail(self, "%s", problem.text);
    }
    if (tick_ended) {
        replayer_check_tick(self->replayer);
        pass_verdict(self, false);
    }
}

void witness_close(server_t *self)
{
    problem_t problem;
    if (!recorder_finish(self->recorder, &problem)) {
        server_fail(self, "%s", problem.text);
    }
    pass_verdict(self, true);
    recorder_destroy(&self->recorder);
    replayer_destroy(&self->replayer);
}
