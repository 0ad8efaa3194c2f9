#include "broker/server/changes.h"

#include "broker/core/done.h"
#include "broker/core/events.h"
#include "broker/core/outside.h"
#include "common/alloc.h"

static void record(changes_t *self, const journal_entry_t *entry)
{
    trace_change_t change = {entry->round, entry->in_round,  entry->has_event,
                             entry->event, entry->answer_of, entry->answer};
    change.has_outcome_of = entry->has_outcome_of;
    change.outcome_of = entry->outcome_of;
    recorder_add_change(self->tracing->recorder, &change);
}

static void apply_event(changes_t *self, const journal_entry_t *entry, receipt_t *receipt)
{
    const event_t *event = &entry->event;
    receipts_t *receipts = self->receipts;
    problem_t problem;
    tracing_begin(self->tracing);
    int64_t messages = self->broker->messages;
    if (event->has_send) {
        receipts->collecting = receipt;
        receipts->sent_id = messages + 1;
    }
    if (!event_apply(self->broker, event, &problem)) {
        receipts->collecting = event->has_send ? NULL : receipts->collecting;
        if (receipt) {
            receipt->error = alloc_string(problem.text);
        } else if (!entry->sequence) {
            replayer_note_refusal(self->tracing->replayer, &problem);
        }
        return;
    }
    record(self, entry);
    if (entry->sequence) {
        replayer_note_command(self->tracing->replayer, event);
    }
    if (event_needs_delivery(self->broker, event, messages)) {
        receipts->collecting = receipt;
        broker_begin_delivery(self->broker);
    } else if (event->kill) {
        dispatch_cancel(self->dispatch, cast_index(&self->broker->plan->roster, event->kill));
    }
}

static void apply_answer(changes_t *self, const journal_entry_t *entry)
{
    broker_t *broker = self->broker;
    record(self, entry);
    size_t index = cast_index(&broker->plan->roster, entry->answer_of);
    server_agent_t *agent = sessions_agent(self->sessions, index);
    if (!agent || broker->agents[index].turn != TURN_AWAITED) {
        return;
    }
    problem_t problem;
    if (broker_answer(broker, index, entry->answer, &problem)) {
        dispatch_settle(self->dispatch, agent);
    }
}

static void apply(changes_t *self, const journal_entry_t *entry)
{
    if (entry->has_fault) {
        broker_add_fault(self->broker, &entry->fault);
    }
    if (entry->answer_of) {
        apply_answer(self, entry);
        return;
    }
    if (entry->has_outcome_of) {
        tracing_begin(self->tracing);
        if (outside_answer(self->broker, entry->outcome_of, entry->answer)) {
            record(self, entry);
        }
        return;
    }
    receipt_t *receipt = entry->id ? receipts_add(self->receipts, entry->id) : NULL;
    if (entry->has_event) {
        apply_event(self, entry, receipt);
    }
    self->run->pause_at = entry->has_hold_at ? entry->hold_at : self->run->pause_at;
    self->run->speed = entry->has_speed ? entry->speed : self->run->speed;
    if (entry->stop) {
        run_stop(self->run);
    }
    /* A learner or a script may send a `step` for every tick. */
    self->checkpoint->is_wanted |= entry->has_event || self->broker->agent_count <= CHECKPOINT_FEW_AGENTS;
}

/* These are not journaled, since a recovery takes them from the trace again. It does so at the same moments only if
 * this follows every other change. */
static void follow_trace(changes_t *self)
{
    const broker_t *broker = self->broker;
    for (const trace_change_t *change = NULL; (change = replayer_take(self->tracing->replayer));) {
        if (change->has_fault) {
            broker_add_fault(self->broker, &change->fault);
        }
        apply(self, &(journal_entry_t){.tick = broker->tick,
                                       .round = broker->round,
                                       .in_round = broker->phase != BROKER_RESTING,
                                       .has_event = change->has_event,
                                       .event = change->event,
                                       .answer_of = change->answer_of,
                                       .answer = change->answer,
                                       .has_outcome_of = change->has_outcome_of,
                                       .outcome_of = change->outcome_of});
    }
}

static bool append(changes_t *self, journal_entry_t *entry, problem_t *problem)
{
    if (self->journal->backlog_count > 0) {
        return problem_set(problem, "the run no longer follows its journal");
    }
    if (entry->has_event || entry->answer_of) { /* from here the run may rightly differ from what preceded a crash */
        self->mark->file->steps = self->mark->steps;
    }
    entry->tick = self->broker->tick;
    entry->round = self->broker->round;
    entry->in_round = self->broker->phase != BROKER_RESTING;
    entry->has_digest = journal_is_durable(self->journal);
    entry->digest = (int64_t)self->broker->digest;
    return journal_append(self->journal, entry, problem);
}

bool changes_submit(changes_t *self, journal_entry_t entry, problem_t *problem)
{
    if (!append(self, &entry, problem)) {
        return false;
    }
    apply(self, &entry);
    follow_trace(self);
    return true;
}

bool changes_keep_answer(changes_t *self, const char *agent, bytes_t frame, problem_t *problem)
{
    journal_entry_t entry = {.answer_of = agent, .answer = frame};
    if (!append(self, &entry, problem)) {
        return false;
    }
    record(self, &entry);
    return true;
}

bool changes_answer_call(changes_t *self, int64_t id, bytes_t outcome, problem_t *problem)
{
    return changes_submit(self, (journal_entry_t){.answer = outcome, .has_outcome_of = true, .outcome_of = id},
                          problem);
}

bool changes_secure(changes_t *self, problem_t *problem)
{
    const journal_t *journal = self->journal;
    bool is_behind = journal_is_durable(journal) && journal->tick < self->broker->tick && journal->backlog_count == 0;
    return (!is_behind || append(self, &(journal_entry_t){0}, problem)) && checkpoint_sync(self->checkpoint, problem);
}

static bool is_due(const broker_t *broker, const journal_entry_t *entry)
{
    event_moment_t moment = {entry->tick, entry->round, entry->in_round};
    return event_is_due(broker, entry->has_event ? &entry->event : NULL, moment);
}

/* After `run --from` there is no mark to tell whether the run goes the way that it went before. */
static const journal_entry_t *take_and_compare(changes_t *self)
{
    const journal_entry_t *entry = journal_take(self->journal);
    broker_t *broker = self->broker;
    bool differs = entry->has_digest && (entry->tick != broker->tick || entry->digest != (int64_t)broker->digest);
    for (size_t i = 0; differs && i < broker->faults.count; i++) {
        differs = broker->faults.items[i].kind != FAULT_KIND_RECOVERY_DIFFERS; /* the mark can name the agent */
    }
    if (differs) {
        broker_fault(broker, FAULT_KIND_RECOVERY_DIFFERS, ENVIRONMENT_NAME,
                     "the run has another digest than its journal: a program has changed, or an agent keeps state "
                     "outside its memory. Find that with --verify");
    }
    return entry;
}

void changes_apply_due(changes_t *self)
{
    follow_trace(self);
    while (self->journal->backlog_count > 0 && is_due(self->broker, *self->journal->backlog)) {
        apply(self, take_and_compare(self));
        follow_trace(self);
    }
}
