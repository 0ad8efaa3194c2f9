#include "broker/core/call_queue.h"
#include "broker/core/events.h"
#include "broker/core/portable.h"
#include "broker/trace/replayer_parts.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

trace_change_t replayer_restore_change(const trace_t *trace, arena_t *arena, trace_change_t change)
{
    if (change.event.has_add && trace_facts(trace)->version > 1) {
        scripts_t scripts = {change.scripts.items, change.scripts.count};
        portable_restore_event(arena, trace_facts(trace)->path, &change.event, &scripts);
        change.scripts.items = scripts.items;
    }
    return change;
}

static bool adds_command(const trace_record_t *record)
{
    for (size_t i = 0; i < record->changes.count; i++) {
        const event_t *event = &record->changes.items[i].event;
        for (size_t j = 0; j < event->add.count; j++) {
            if (event->add.items[j].command.count > 0) {
                return true;
            }
        }
    }
    return false;
}

/* Such a trace is refused before its replay starts. But the file may be another by now, if others can write to it. */
static bool check_commands(const replayer_t *self, problem_t *problem)
{
    const trace_facts_t *facts = trace_facts(self->trace);
    return self->broker->plan->is_trusted || !facts->has_unsealed_changes || !adds_command(self->record) ||
           problem_set(problem, "%s has changed, and now has a command without your seal", facts->path);
}

static void load_tick(replayer_t *self)
{
    static const trace_record_t nothing = {0};
    self->tick = self->broker->tick;
    self->turns = 0;
    problem_t problem;
    trace_result_t result = self->following->is_fork && self->tick > self->following->end_tick
                                ? TRACE_END
                                : trace_next(self->trace, &self->record, &problem);
    result = result == TRACE_TICK && !check_commands(self, &problem) ? TRACE_CORRUPT : result;
    self->record = result == TRACE_TICK ? self->record : &nothing;
    if (result == TRACE_CORRUPT && !self->verdict.text[0]) {
        self->verdict = problem;
    }
    arena_reset(&self->tick_arena);
    self->restored = ARENA_NEW(&self->tick_arena, trace_change_t, self->record->changes.count);
    for (size_t i = 0; i < self->record->changes.count; i++) {
        self->restored[i] = replayer_restore_change(self->trace, &self->tick_arena, self->record->changes.items[i]);
    }
}

static void load_next_tick(replayer_t *self)
{
    self->following->changes = self->following->messages = self->following->memories = 0;
    load_tick(self);
    replayer_check_metrics(self);
}

static bool is_unchanged(const saved_following_t *following, const trace_facts_t *facts)
{
    return following->size > 0 ? facts->size == following->size && facts->end_tick == following->end_tick
                               : facts->end_tick >= following->end_tick;
}

replayer_t *replayer_open(const broker_t *broker, problem_t *problem)
{
    saved_following_t *following = &broker->plan->following;
    trace_t *trace = trace_open(following->trace, problem);
    if (!trace || (following->is_fork && !is_unchanged(following, trace_facts(trace)) &&
                   !problem_set(problem, "%s has changed since this run began to follow it", following->trace))) {
        trace_destroy(&trace);
        return NULL;
    }
    replayer_t *self = alloc_zeroed(1, sizeof *self);
    *self = (replayer_t){broker, following, trace};
    trace_check_seals(trace, broker->plan->seal_key);
    trace_seek(trace, broker->tick);
    load_tick(self);
    return self;
}

/* An agent that is marked down is killed straight after its fault. */
static bool marks_down(const replayer_t *self, size_t place)
{
    const trace_change_t *change = &self->restored[place];
    return place > 0 && change->event.kill && change[-1].has_fault && change[-1].fault.kind == FAULT_KIND_AGENT_DOWN &&
           strcmp(change[-1].fault.agent, change->event.kill) == 0;
}

/* A fork has faults of its own, or none if the user has mended their cause. */
static bool is_wanted(const replayer_t *self, size_t place)
{
    const plan_t *plan = self->broker->plan;
    const trace_change_t *change = &self->restored[place];
    if (change->answer_of) {
        size_t agent = cast_index(&plan->roster, change->answer_of);
        return self->tick == self->broker->tick && agent != NOBODY && plan_is_recorded(plan, agent);
    }
    if (change->has_outcome_of && self->following->is_fork) {
        const open_call_t *call = outside_find(self->broker, change->outcome_of);
        return call && call_is_recorded(self->broker, call);
    }
    return !self->following->is_fork || (!change->has_fault && !marks_down(self, place));
}

/* The commands before a tick all come before it, however many rounds a fork spends on their messages. */
static bool is_overdue(const replayer_t *self, size_t place)
{
    if (!self->following->has_parted_after || self->broker->phase != BROKER_RESTING) {
        return false;
    }
    while (place < self->record->changes.count && (self->restored[place].in_round || self->restored[place].has_fault)) {
        place++;
    }
    return place < self->record->changes.count;
}

static const trace_change_t *take_from_record(replayer_t *self)
{
    saved_following_t *following = self->following;
    if (following->has_stops_at && self->tick >= following->stops_at) {
        return NULL;
    }
    for (size_t place = (size_t)following->changes; place < self->record->changes.count; place++) {
        const trace_change_t *change = &self->restored[place];
        event_moment_t moment = {self->tick, change->round, change->in_round};
        if (!event_is_due(self->broker, change->has_event ? &change->event : NULL, moment) &&
            !is_overdue(self, place)) {
            return NULL;
        }
        if ((change->answer_of || change->has_outcome_of) && following->is_fork && replayer_compares(self)) {
            replayer_check_round(self);
        }
        following->changes++;
        if (is_wanted(self, place)) {
            return change;
        }
    }
    return NULL;
}

/* The user's answer takes the place of the recorded outcome, or else of running the call. */
static const trace_change_t *with_answer(replayer_t *self, const trace_change_t *change)
{
    saved_following_t *following = self->following;
    const open_call_t *call = outside_find(self->broker, following->call);
    if (!call || !call_is_recorded(self->broker, call) ||
        (change ? !change->has_outcome_of || change->outcome_of != call->id : call_is_held_back(self->broker, call))) {
        return change;
    }
    self->answer = (trace_change_t){.answer = following->outcome, .has_outcome_of = true, .outcome_of = call->id};
    following->has_call = false;
    following->outcome = (bytes_t){0};
    return &self->answer;
}

const trace_change_t *replayer_take(replayer_t *self)
{
    if (!self) {
        return NULL;
    }
    const trace_change_t *change = take_from_record(self);
    if (!change && self->tick < self->broker->tick) {
        load_next_tick(self);
        change = take_from_record(self);
    }
    return self->following->has_call ? with_answer(self, change) : change;
}

void replayer_note_refusal(const replayer_t *self, const problem_t *cause)
{
    if (self && self->broker->observer.warning) {
        problem_t text;
        problem_write(&text, "the trace's command at tick %" PRId64 " was refused: %s", self->tick, cause->text);
        self->broker->observer.warning(self->broker->observer.context, text.text);
    }
}

void replayer_note_command(replayer_t *self, const event_t *event)
{
    if (self && (event->has_set || event->has_add)) {
        self->following->has_new_inputs = true;
    }
}

/* A fork keeps the record for a command in a round that it has not had. */
void replayer_check_tick(replayer_t *self)
{
    if (!self) {
        return;
    }
    replayer_check_end_of_tick(self);
    if (!self->following->is_fork || (size_t)self->following->changes >= self->record->changes.count) {
        load_next_tick(self);
    }
}

bool replayer_is_over(const replayer_t *self)
{
    return self && !self->following->is_fork && !self->record->has_next_digest;
}

const char *replayer_verdict(replayer_t *self, bool at_end)
{
    if (!self || self->verdict.text[0] || !at_end || !self->state_difference.text[0]) {
        return self && self->verdict.text[0] ? self->verdict.text : NULL;
    }
    return arena_format(&self->arena, "no message differs, but the replay does at %s", self->state_difference.text);
}

void replayer_destroy(replayer_t **self)
{
    if (*self) {
        trace_destroy(&(*self)->trace);
        arena_release(&(*self)->tick_arena);
        arena_release(&(*self)->arena);
        free(*self);
        *self = NULL;
    }
}
