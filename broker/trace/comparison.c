#include "broker/trace/comparison.h"

#include "common/difference.h"
#include "ontology/codec.h"
#include "ontology/conform.h"

#include <inttypes.h>
#include <muster/bind.h>

static void set_wake(comparison_t *self, int64_t wake, int64_t soonest)
{
    self->wake = wake;
    self->due = wake == WAKE_NEVER || wake > soonest ? wake : soonest;
    self->wake_is_used = wake == WAKE_NEVER;
}

comparison_t comparison_for(const broker_t *broker, size_t agent)
{
    comparison_t self = {broker->plan, plan_outbox_limit(broker->plan, broker_name(broker, agent))};
    set_wake(&self, broker->agents[agent].wake, broker->tick);
    return self;
}

bool comparison_check_sleep(const comparison_t *self, const recorded_turn_t *turn, problem_t *problem)
{
    return self->due == WAKE_NEVER || turn->tick <= self->due || turn->was_down || turn->first ||
           problem_set(problem, "it asks for a turn at tick %" PRId64 ", and has none then in the trace", self->due);
}

bool comparison_check_waking(comparison_t *self, const recorded_turn_t *turn, problem_t *problem)
{
    if (turn->first) {
        set_wake(self, turn->tick, turn->tick);
    }
    bool is_due = self->wake <= turn->tick;
    self->due = is_due ? WAKE_NEVER : self->due;
    if (turn->inbox.count > 0) {
        return true;
    }
    bool is_woken = is_due && !self->wake_is_used;
    self->wake_is_used = true;
    return is_woken || problem_set(problem, "it is woken for this turn in the trace, and has not asked for it now");
}

/* Compares the encoded bytes, as the digest does: 1 differs from 1.0, and 0.0 from -0.0. */
static bool check_same(const char *what, const value_t *recorded, const value_t *given, problem_t *problem)
{
    buffer_t encoded[2] = {0};
    codec_encode(&encoded[0], recorded);
    codec_encode(&encoded[1], given);
    bool is_same = bytes_equal(buffer_bytes(&encoded[0]), buffer_bytes(&encoded[1]));
    if (!is_same) {
        buffer_assign(&encoded[0], bytes_of_string(what));
        difference_describe(&encoded[0], recorded, "in the trace", given, "now");
        problem_write(problem, "%s", buffer_text(&encoded[0]));
    }
    buffer_release(&encoded[0]);
    buffer_release(&encoded[1]);
    return is_same;
}

/* The keys of a message that its sender chooses. */
static value_t chosen_fields(arena_t *arena, const value_t *message)
{
    static const char *const keys[] = {"subject",     "performative", "receiver", "conversation",
                                       "in_reply_to", "protocol",     "reply_by", "content"};
    value_t chosen = {0};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const value_t *item = value_get(message, keys[i]);
        chosen = value_with(arena, chosen, keys[i], item ? *item : (value_t){0});
    }
    return chosen;
}

/* Puts an outgoing message in the canonical form in which the broker records it. */
static bool make_canonical(const plan_t *plan, arena_t *arena, const value_t *item, performative_t *performative,
                           value_t *out, problem_t *problem)
{
    const char *spelt = value_text_or(value_get(item, "performative"), NULL);
    if ((spelt && !performative_parse(spelt, performative, problem)) ||
        !conform(arena, WIRE_OUTGOING_TYPE, item, "", out, problem)) {
        return false;
    }
    const wire_outgoing_t *outgoing = bind_value(arena, WIRE_OUTGOING_TYPE, out);
    const type_t *concept = ontology_subject(&plan->ontology, *performative, outgoing->subject, problem);
    value_t content;
    if (!concept || !conform(arena, concept, &outgoing->content, concept->name, &content, problem)) {
        return false;
    }
    if (plan_omits_headers(plan, outgoing->protocol)) {
        *out = value_without(arena, value_without(arena, *out, "protocol"), "reply_by");
    }
    *out = value_with(arena, *out, "content", content);
    *out = value_with(arena, *out, "performative", value_string(performative_name(*performative)));
    return true;
}

static const char *heading(arena_t *arena, const value_t *message)
{
    if (message->kind == VALUE_NIL) {
        return "an ill-typed message";
    }
    return arena_format(arena, "%s %s to %s", value_text_or(value_get(message, "performative"), ""),
                        value_text_or(value_get(message, "subject"), ""),
                        value_text_or(value_get(message, "receiver"), ""));
}

static bool check_message(arena_t *arena, const value_t *recorded, const value_t *given, problem_t *problem)
{
    if (!recorded || recorded->kind == VALUE_NIL) {
        return problem_set(problem, "it sends %s, which the trace lacks", heading(arena, given));
    }
    value_t wordings[] = {chosen_fields(arena, recorded), chosen_fields(arena, given)};
    return check_same("", &wordings[0], &wordings[1], problem) ||
           problem_prefix(problem, "message #%" PRId64 " (%s): ", value_int_or(value_get(recorded, "id"), 0),
                          heading(arena, recorded));
}

static bool check_outbox(const comparison_t *self, arena_t *arena, const value_t *recorded, const value_t *given,
                         problem_t *problem)
{
    size_t matched = 0;
    for (size_t i = 0; i < given->count && i < self->outbox_limit; i++) {
        const value_t *next = matched < recorded->count ? &recorded->items[matched] : NULL;
        performative_t performative = MUSTER_INFORM;
        value_t message;
        if (make_canonical(self->plan, arena, &given->items[i], &performative, &message, problem)) {
            if (!check_message(arena, next, &message, problem)) {
                return false;
            }
        } else if (performative_is_error(performative)) {
            continue; /* it gets no error in reply, so the trace has no sign of it */
        } else if (!next || next->kind != VALUE_NIL) {
            return problem_prefix(problem, "it sends an ill-typed message: ");
        }
        matched++;
    }
    return matched == recorded->count ||
           problem_set(problem, "it does not send %s, which the trace has", heading(arena, &recorded->items[matched]));
}

bool comparison_check_answer(comparison_t *self, arena_t *arena, const recorded_turn_t *turn, const wire_done_t *done,
                             problem_t *problem)
{
    if (done->outbox.kind != VALUE_LIST) {
        return problem_set(problem, "outbox: expected a list");
    }
    if (done->has_wake) {
        set_wake(self, done->wake, turn->tick + 1);
    }
    return check_outbox(self, arena, &turn->outbox, &done->outbox, problem) &&
           check_same("memory", &turn->next_memory, done->has_memory ? &done->memory : &turn->memory, problem);
}
