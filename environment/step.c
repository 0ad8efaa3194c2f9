/* How <muster/engine.h> moves a run on: ticks, and the events between them. */
#include "broker/core/events.h"
#include "broker/core/outbox.h"
#include "common/value_order.h"
#include "common/yaml.h"
#include "environment/engine.h"
#include "environment/override.h"
#include "environment/recording.h"
#include "ontology/codec.h"

static const char busy[] = "a watcher, a log function or a role can neither change nor save its own engine";

static bool begin(muster_engine_t *self, problem_t *problem)
{
    if (!engine_is_ready(self, problem)) {
        return false;
    }
    self->obstacle = busy;
    return true;
}

/* Ends what begin() began. A failure here has left the run half-way, so it is final. */
static bool end(muster_engine_t *self, bool has_succeeded, const problem_t *problem)
{
    self->obstacle = has_succeeded ? NULL : arena_format(&self->arena, "the run has failed: %s", problem->text);
    return has_succeeded;
}

/* What commands have done gets a record of its own, so that the tick's scene shows the run after them. */
static bool run_tick(muster_engine_t *self, problem_t *problem)
{
    if (!recording_flush(self, problem)) {
        return false;
    }
    broker_begin_tick(self->broker);
    return players_finish_rounds(&self->players, self->broker, problem) && recording_flush(self, problem) &&
           (!self->checks_invariants || broker_audit(self->broker, problem));
}

bool muster_engine_step(muster_engine_t *self, int64_t ticks, problem_t *problem)
{
    if (!begin(self, problem)) {
        return false;
    }
    bool has_succeeded = true;
    for (int64_t i = 0; has_succeeded && i < ticks && !muster_engine_is_finished(self); i++) {
        has_succeeded = run_tick(self, problem);
    }
    return end(self, has_succeeded, problem);
}

static bool deliver(muster_engine_t *self, problem_t *problem)
{
    broker_begin_delivery(self->broker);
    return end(self, players_finish_rounds(&self->players, self->broker, problem), problem);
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
        recording_add_event(self, round, &event);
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
    return self->obstacle == busy ? engine_is_ready(self, problem) : recording_finish(self, problem);
}
