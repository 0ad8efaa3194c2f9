#include "broker/trace/recorded_call.h"

#include "common/difference.h"
#include "concepts/core.h"
#include "ontology/message_codec.h"

#include <inttypes.h>
#include <string.h>

static bool message_is_call(const message_t *message)
{
    return strcmp(message->subject, OUTSIDE_CALL_TYPE->name) == 0 && strcmp(message->receiver, ENVIRONMENT_NAME) == 0 &&
           strcmp(message->sender, USER_NAME) != 0;
}

static bool message_is_outcome(const message_t *message)
{
    return strcmp(message->subject, CALL_RESULT_TYPE->name) == 0 ||
           strcmp(message->subject, CALL_FAILURE_TYPE->name) == 0;
}

static bool find_encoded(trace_t *trace, int64_t id, bytes_t *out, problem_t *problem)
{
    const trace_record_t *record = NULL;
    trace_result_t result = TRACE_END;
    trace_seek_message(trace, id);
    while ((result = trace_next(trace, &record, problem)) == TRACE_TICK && record->first_id <= id) {
        if (id - record->first_id < (int64_t)record->messages.count) {
            *out = record->messages.items[id - record->first_id];
            return true;
        }
    }
    return result != TRACE_CORRUPT && problem_set(problem, "%s has no message #%" PRId64, trace_facts(trace)->path, id);
}

bool recorded_call_find(trace_t *trace, arena_t *arena, int64_t id, recorded_call_t *out, problem_t *problem)
{
    bytes_t encoded;
    message_t message;
    value_t whole;
    if (!find_encoded(trace, id, &encoded, problem) ||
        !trace_decode_message(trace, arena, encoded, &message, &whole, problem)) {
        return false;
    }
    if (message_is_outcome(&message)) {
        return problem_set(problem, "message #%" PRId64 " is no call, but the outcome of call #%" PRId64, id,
                           message.in_reply_to);
    }
    if (!message_is_call(&message)) {
        return problem_set(problem, "message #%" PRId64 " is no call; `muster sniff %s --subject %s` lists them", id,
                           trace_facts(trace)->path, OUTSIDE_CALL_TYPE->name);
    }
    const value_t *content = value_get(&whole, "content");
    *out = (recorded_call_t){message.tick, arena_string(arena, message.sender),
                             arena_string(arena, value_text_or(content ? value_get(content, "function") : NULL, ""))};
    return true;
}

/* The id of the call that a message makes or ends, or 0. */
static int64_t call_of(const value_t *whole, bool is_outcome, message_t *message)
{
    if (whole->kind != VALUE_MAP || !message_read(whole, message, &(problem_t){{0}})) {
        return 0;
    }
    return is_outcome ? (message_is_outcome(message) ? message->in_reply_to : 0)
                      : (message_is_call(message) ? message->id : 0);
}

static void add_outcome(buffer_t *out, const value_t *outcome, const char *label)
{
    const value_t *failure = value_get(outcome, "text");
    const value_t *value = value_get(outcome, "value");
    if (outcome->kind == VALUE_NIL) {
        buffer_format(out, "has no outcome at this point %s", label);
    } else if (failure) {
        buffer_format(out, "fails with %s: ", value_text_or(value_get(outcome, "type"), ""));
        difference_add_side(out, failure, label);
    } else {
        buffer_add(out, "returns ");
        difference_add_side(out, value ? value : &(value_t){0}, label);
    }
}

/* NULL if only the two messages' addresses or times differ. */
static const char *word_outcomes(arena_t *arena, const side_t sides[2], const int64_t ids[2], parting_t *parting)
{
    value_t outcomes[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        const value_t *content = value_get(&parting->values[side], "content");
        if (ids[side] == parting->id && content) {
            outcomes[side] = value_without(arena, *content, "key");
        }
    }
    if (value_equal(&outcomes[0], &outcomes[1])) {
        return NULL;
    }
    buffer_t text = {0};
    for (size_t side = 0; side < 2; side++) {
        buffer_add(&text, side ? ", and " : "it ");
        add_outcome(&text, &outcomes[side], sides[side].label);
        parting->values[side] = outcomes[side];
    }
    const char *kept = arena_string(arena, buffer_text(&text));
    buffer_release(&text);
    return kept;
}

void recorded_call_name(arena_t *arena, trace_t *const traces[2], const side_t sides[2], parting_t *parting)
{
    for (int is_outcome = 1; is_outcome >= 0 && parting->kind && strcmp(parting->kind, "message") == 0; is_outcome--) {
        message_t messages[2];
        const int64_t ids[] = {call_of(&parting->values[0], is_outcome, &messages[0]),
                               call_of(&parting->values[1], is_outcome, &messages[1])};
        size_t side = !ids[0];
        if (!ids[side]) {
            continue;
        }
        /* The request may lie before both traces. */
        recorded_call_t call = {.agent = is_outcome ? messages[side].receiver : messages[side].sender, .function = ""};
        if (!recorded_call_find(traces[side], arena, ids[side], &call, &(problem_t){{0}})) {
            recorded_call_find(traces[!side], arena, ids[side], &call, &(problem_t){{0}});
        }
        parting->id = ids[side];
        const char *outcomes = is_outcome ? word_outcomes(arena, sides, ids, parting) : NULL;
        parting->text = arena_format(arena, "call #%" PRId64 " of %s (%s): %s", parting->id, call.agent, call.function,
                                     outcomes ? outcomes : parting->text);
        parting->kind = "call";
        parting->agent = call.agent;
        parting->function = call.function;
    }
}
