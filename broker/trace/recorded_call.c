#include "broker/trace/recorded_call.h"

#include "concepts/core.h"

#include <inttypes.h>
#include <string.h>

bool message_is_call(const message_t *message)
{
    return strcmp(message->subject, OUTSIDE_CALL_TYPE->name) == 0 && strcmp(message->receiver, ENVIRONMENT_NAME) == 0 &&
           strcmp(message->sender, USER_NAME) != 0;
}

bool message_is_outcome(const message_t *message)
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
