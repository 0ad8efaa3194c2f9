/* How <muster/engine.h> moves a run on: ticks, and the events between them. */
#include "broker/core/events.h"
#include "broker/core/outbox.h"
#include "broker/trace/replayer.h"
#include "common/value_order.h"
#include "common/yaml.h"
#include "environment/engine.h"
#include "environment/following.h"
#include "environment/override.h"
#include "environment/recording.h"
#include "ontology/codec.h"

static bool begin(muster_engine_t *self, problem_t *problem)
{
    if (!engine_is_ready(self, problem)) {
        return false;
    }
    self->obstacle = engine_is_busy;
    return true;
}

/* Ends what begin() began. A failure here has left the run half-way, so it is final. */
static bool end(muster_engine_t *self, bool has_succeeded, const problem_t *problem)
{
    if (self->obstacle != engine_is_interrupted) {
        self->obstacle = has_succeeded ? NULL : arena_format(&self->arena, "the run has failed: %s", problem->text);
    }
    return has_succeeded;
}

static bool collect_outcomes(muster_engine_t *self, problem_t *problem)
{
    calls_result_t result = engine_calls_collect(self, problem);
    if (result == CALLS_INTERRUPTED) {
        self->obstacle = engine_is_interrupted;
        return engine_is_ready(self, problem);
    }
    return result == CALLS_DONE;
}

static bool follow_round(muster_engine_t *self, problem_t *problem)
{
    return !self->replayer || self->broker->phase == BROKER_RESTING || following_apply_due(self, problem);
}

/* Plays rounds until the broker rests. After a failure it is left in mid-round. */
static bool finish_rounds(muster_engine_t *self, problem_t *problem)
{
    broker_t *broker = self->broker;
    if (!follow_round(self, problem)) {
        return false;
    }
    while (broker_is_sound(broker, problem) && broker->phase != BROKER_RESTING) {
        if (broker->outside.is_holding ? !collect_outcomes(self, problem)
                                       : players_answer(&self->players, broker, &broker->called, problem) != NOBODY) {
            return false;
        }
        broker_advance(broker);
        if (!follow_round(self, problem)) {
            return false;
        }
        engine_calls_start(self);
    }
    return broker_is_sound(broker, problem);
}

/* Between ticks: applies the commands of a trace that the run follows, and plays the rounds that they cause. */
static bool follow_commands(muster_engine_t *self, problem_t *problem)
{
    bool is_sound = following_apply_due(self, problem);
    while (is_sound && self->replayer && self->broker->phase != BROKER_RESTING) {
        is_sound = finish_rounds(self, problem) && following_apply_due(self, problem);
    }
    return is_sound;
}

/* What commands have done gets a record of its own, so that the tick's scene shows the run after them. */
static bool begin_tick(muster_engine_t *self, problem_t *problem)
{
    if (!finish_rounds(self, problem) || !follow_commands(self, problem) || !recording_flush(self, problem) ||
        !collect_outcomes(self, problem)) {
        return false;
    }
    broker_begin_tick(self->broker);
    return true;
}

static bool run_tick(muster_engine_t *self, problem_t *problem)
{
    if (!(self->broker->phase == BROKER_TICKING || begin_tick(self, problem)) || !finish_rounds(self, problem) ||
        !recording_flush(self, problem)) {
        return false;
    }
    replayer_check_tick(self->replayer);
    return (!self->checks_invariants || broker_audit(self->broker, problem)) && follow_commands(self, problem);
}

bool muster_engine_step(muster_engine_t *self, int64_t ticks, problem_t *problem)
{
    bool was_interrupted = self->obstacle == engine_is_interrupted;
    if (was_interrupted && ticks <= 0) {
        return true;
    }
    self->obstacle = was_interrupted ? NULL : self->obstacle;
    if (!begin(self, problem)) {
        return false;
    }
    bool has_succeeded = was_interrupted ? run_tick(self, problem) : follow_commands(self, problem);
    for (int64_t i = was_interrupted; has_succeeded && i < ticks && !muster_engine_is_finished(self); i++) {
        has_succeeded = run_tick(self, problem);
    }
    return end(self, has_succeeded, problem);
}

static bool deliver(muster_engine_t *self, problem_t *problem)
{
    broker_begin_delivery(self->broker);
    return end(self, finish_rounds(self, problem), problem);
}

/* Makes a message's content what a command's is when it arrives: checked as a frame is, and with its maps sorted. */
static bool receive_content(arena_t *arena, value_t *content, problem_t *problem)
{
    buffer_t encoded = {0};
    codec_encode(&encoded, content);
    value_t decoded;
    bool is_valid = codec_decode(arena, buffer_bytes(&encoded), &decoded, problem);
    buffer_release(&encoded);
    *content = is_valid ? value_sorted(arena, &decoded) : *content;
    return is_valid || problem_prefix(problem, "content: ");
}

static bool apply(muster_engine_t *self, arena_t *arena, event_t event, problem_t *problem)
{
    if (!receive_content(arena, &event.send.content, problem) ||
        !players_check_event(&self->players, &self->plan, &event, problem) || !begin(self, problem)) {
        return false;
    }
    int64_t messages = self->broker->messages;
    int64_t round = self->broker->round;
    bool is_applied = event_apply(self->broker, &event, problem);
    if (is_applied) {
        replayer_note_command(self->replayer, &event);
        recording_add_change(self, &(trace_change_t){.round = round, .has_event = true, .event = event});
    }
    if (is_applied && event_needs_delivery(self->broker, &event, messages)) {
        return deliver(self, problem);
    }
    return end(self, broker_is_sound(self->broker, problem), problem) && is_applied;
}

bool muster_engine_apply_value(muster_engine_t *self, const value_t *event, problem_t *problem)
{
    if (event->kind != VALUE_MAP || value_get_any_case(event, "tick")) {
        return problem_set(problem, "an event is a map without a \"tick\", such as {kill: ann}");
    }
    arena_t arena = {0};
    value_t timed = value_with(&arena, *event, "tick", value_int(0));
    const event_t *read = bind_checked(&arena, EVENT_TYPE, &timed, "", problem);
    bool is_applied = read && apply(self, &arena, *read, problem);
    arena_release(&arena);
    return is_applied;
}

bool muster_engine_apply(muster_engine_t *self, const char *event, problem_t *problem)
{
    arena_t arena = {0};
    value_t written;
    bool is_applied =
        yaml_read_flag(&arena, event, "event", &written, problem) && muster_engine_apply_value(self, &written, problem);
    arena_release(&arena);
    return is_applied;
}

bool muster_engine_set(muster_engine_t *self, const char *change, problem_t *problem)
{
    arena_t arena = {0};
    const char *path = NULL;
    value_t item;
    bool is_applied =
        override_parse(&arena, change, "change", &path, &item, problem) &&
        apply(self, &arena, (event_t){.has_set = true, .set = value_with(&arena, (value_t){0}, path, item)}, problem);
    arena_release(&arena);
    return is_applied;
}

bool muster_engine_send(muster_engine_t *self, performative_t performative, const char *receiver, content_t content,
                        problem_t *problem)
{
    if (!content.type || (unsigned)performative >= PERFORMATIVE_COUNT) {
        return problem_set(problem, "a message needs a performative and a content");
    }
    arena_t arena = {0};
    injection_t message = {receiver, performative_name(performative), content.type->name,
                           lift_content(&arena, content)};
    bool is_sent = apply(self, &arena, (event_t){.has_send = true, .send = message}, problem);
    arena_release(&arena);
    return is_sent;
}

bool muster_engine_send_as(muster_engine_t *self, const char *agent, const char *outbox, problem_t *problem)
{
    arena_t arena = {0};
    size_t index = 0;
    value_t messages;
    bool is_sent = roster_find(&self->plan.roster, agent, &index, problem) &&
                   (!self->broker->agents[index].down || problem_set(problem, "%s is down", agent)) &&
                   yaml_read_flag(&arena, outbox, "outbox", &messages, problem) &&
                   (messages.kind == VALUE_LIST || problem_set(problem, "outbox: expected a list of messages")) &&
                   begin(self, problem);
    if (is_sent) {
        buffer_t encoded = {0};
        for (size_t i = 0; i < messages.count; i++) {
            codec_encode(&encoded, &messages.items[i]);
        }
        cursor_t cursor = cursor_over(buffer_bytes(&encoded));
        drafts_t drafts = {&self->plan, &arena, agent};
        if (drafts_read(&drafts, &cursor, messages.count, problem)) {
            outbox_post(self->broker, index, &drafts.response);
            is_sent = deliver(self, problem);
        } else {
            envelope_drop_drafts(drafts.response.drafts);
            self->obstacle = NULL; /* the run is as it was */
            is_sent = false;
        }
        buffer_release(&encoded);
    }
    arena_release(&arena);
    return is_sent;
}

void muster_engine_set_forgetful(muster_engine_t *self, bool is_forgetful)
{
    self->players.is_forgetful = is_forgetful;
}

bool muster_engine_end_recording(muster_engine_t *self, problem_t *problem)
{
    return self->obstacle == engine_is_busy ? engine_is_ready(self, problem) : recording_finish(self, problem);
}
