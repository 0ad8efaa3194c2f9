#include "broker/trace/replayer.h"

#include "broker/core/portable.h"
#include "broker/trace/block.h"
#include "common/difference.h"
#include "common/digest.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

struct replayer {
    const broker_t *broker;
    trace_t *trace;
    const trace_record_t *record;
    trace_change_t *restored; /* its changes */
    arena_t tick_arena;
    size_t changes, messages, memories; /* of the record, that have been used */
    problem_t verdict;
    problem_t state_difference;
    arena_t arena;
};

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
    self->changes = self->messages = self->memories = 0;
    problem_t problem;
    trace_result_t result = trace_next(self->trace, &self->record, &problem);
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

replayer_t *replayer_open(const char *path, const broker_t *broker, problem_t *problem)
{
    trace_t *trace = trace_open(path, problem);
    if (!trace) {
        return NULL;
    }
    replayer_t *self = alloc_zeroed(1, sizeof *self);
    self->broker = broker;
    self->trace = trace;
    trace_check_seals(trace, broker->plan->seal_key);
    trace_seek(trace, broker->tick);
    load_tick(self);
    return self;
}

const trace_change_t *replayer_peek(const replayer_t *self)
{
    return self && self->changes < self->record->changes.count ? &self->restored[self->changes] : NULL;
}

void replayer_pop(replayer_t *self)
{
    self->changes++;
}

static const char *heading(replayer_t *self, const message_t *message)
{
    return arena_format(&self->arena, "message #%" PRId64 " (%s -> %s, %s %s)", message->id, message->sender,
                        message->receiver, performative_name(message->performative), message->subject);
}

/* Either may be empty, for a message that only the other run has. */
static void report_messages(replayer_t *self, int64_t tick, bytes_t recorded, bytes_t replayed)
{
    message_t messages[2];
    value_t wholes[2];
    bool is_recorded = recorded.size || !replayed.size; /* an empty message in the trace then counts as corrupt */
    if ((is_recorded &&
         !trace_decode_message(self->trace, &self->arena, recorded, &messages[0], &wholes[0], &self->verdict)) ||
        (replayed.size &&
         !trace_decode_message(self->trace, &self->arena, replayed, &messages[1], &wholes[1], &self->verdict))) {
        return;
    }
    buffer_t cause = {0};
    if (recorded.size && replayed.size) {
        difference_describe(&cause, &wholes[0], "in the trace", &wholes[1], "in the replay");
    } else {
        buffer_format(&cause, "it is only in the %s", recorded.size ? "trace" : "replay");
    }
    problem_write(&self->verdict, "the replay differs at tick %" PRId64 ", %s: %s%s%s", tick,
                  heading(self, &messages[is_recorded ? 0 : 1]), buffer_text(&cause),
                  self->state_difference.text[0] ? ". Before that, at " : "", self->state_difference.text);
    buffer_release(&cause);
}

void replayer_check_message(replayer_t *self, bytes_t annotated)
{
    if (!self || self->verdict.text[0]) {
        return;
    }
    const trace_record_t *record = self->record;
    bytes_t recorded =
        self->messages < record->messages.count ? record->messages.items[self->messages++] : (bytes_t){0};
    /* The recorded run may have been stopped before it got this far. */
    if (!bytes_equal(recorded, annotated) && (recorded.size || record->has_next_digest)) {
        report_messages(self, self->broker->tick, recorded, annotated);
    }
}

static void report_state(replayer_t *self, int64_t tick, const char *what, const value_t *recorded,
                         const value_t *replayed)
{
    buffer_t cause = {0};
    buffer_add(&cause, what);
    difference_describe(&cause, recorded, "in the trace", replayed, "in the replay");
    problem_write(&self->state_difference, "tick %" PRId64 ", %s", tick, buffer_text(&cause));
    buffer_release(&cause);
}

static void report_lone_memory(replayer_t *self, const char *agent, const char *where)
{
    problem_write(&self->state_difference, "tick %" PRId64 ", %s's memory changes only in the %s", self->record->tick,
                  agent, where);
}

/* Whether the trace has this change of memory further on. */
static bool comes_later(const replayer_t *self, const char *name)
{
    for (size_t i = self->memories; i < self->record->memories.count; i++) {
        const trace_memory_t *change = &self->record->memories.items[i];
        if (change->round == self->broker->round && strcmp(change->name, name) == 0) {
            return true;
        }
    }
    return false;
}

void replayer_check_memory(replayer_t *self, size_t agent)
{
    if (!self || self->state_difference.text[0] || !self->record->has_next_digest) {
        return;
    }
    const char *name = broker_name(self->broker, agent);
    if (!comes_later(self, name)) {
        report_lone_memory(self, name, "replay");
        return;
    }
    const trace_memory_t *recorded = &self->record->memories.items[self->memories++];
    bytes_t replayed = buffer_bytes(&self->broker->agents[agent].memory);
    value_t values[2];
    if (strcmp(recorded->name, name) != 0) {
        report_lone_memory(self, recorded->name, "trace");
    } else if (!bytes_equal(recorded->memory, replayed) &&
               trace_decode(self->trace, &self->arena, recorded->memory, &values[0], &self->verdict) &&
               trace_decode(self->trace, &self->arena, replayed, &values[1], &self->verdict)) {
        report_state(self, self->record->tick, arena_format(&self->arena, "%s's memory", name), &values[0], &values[1]);
    }
}

/* The metrics after a tick are in the record that follows it, which must have been loaded. */
static void check_metrics(replayer_t *self)
{
    arena_t *arena = &self->tick_arena;
    value_t recorded;
    if (self->record->tick != self->broker->tick || self->verdict.text[0] || self->state_difference.text[0] ||
        !trace_decode(self->trace, arena, trace_prelude(self->trace)->metrics_before, &recorded, &self->verdict)) {
        return;
    }
    value_t all = broker_metrics(self->broker, arena);
    value_t replayed = difference_drop_new_keys(arena, &recorded, &all);
    if (!value_equal(&recorded, &replayed)) {
        report_state(self, self->broker->tick - 1, "metrics", &recorded, &replayed);
    }
}

void replayer_check_tick(replayer_t *self)
{
    if (!self) {
        return;
    }
    const trace_record_t *record = self->record;
    bool has_todays_digest = trace_facts(self->trace)->version >= TRACE_FIRST_WITH_TODAYS_DIGEST;
    if (!self->verdict.text[0] && self->messages < record->messages.count) {
        report_messages(self, record->tick, record->messages.items[self->messages], (bytes_t){0});
    }
    if (!self->state_difference.text[0] && self->memories < record->memories.count) {
        report_lone_memory(self, record->memories.items[self->memories].name, "trace");
    }
    if (!self->state_difference.text[0] && has_todays_digest && (uint64_t)record->next_digest != self->broker->digest) {
        problem_write(&self->state_difference,
                      "tick %" PRId64 ", the digest is " DIGEST_FORMAT " in the trace and " DIGEST_FORMAT
                      " in the replay",
                      record->tick, (uint64_t)record->next_digest, self->broker->digest);
    }
    load_tick(self);
    if (!has_todays_digest) {
        check_metrics(self);
    }
}

bool replayer_is_over(const replayer_t *self)
{
    return self && !self->record->has_next_digest;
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
