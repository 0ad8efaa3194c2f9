#include "ontology/outcome.h"

#include "common/text.h"
#include "ontology/content.h"
#include "ontology/frame.h"

#include <muster/bind.h>

static const char unstorable[] = "bad-result";
static const char too_large[] = "the result is larger than 1 MiB";

static const char *cut(arena_t *arena, const char *text, const char *field)
{
    bytes_t whole = bytes_of_string(text ? text : "");
    size_t size = text_cut(whole, (size_t)type_field(CALL_FAILURE_TYPE, field)->type->max);
    return arena_format(arena, "%.*s", (int)size, whole.data);
}

void outcome_encode(buffer_t *out, const wire_outcome_t *outcome)
{
    arena_t arena = {0};
    wire_outcome_t sent = *outcome;
    if (sent.text) {
        sent.type = cut(&arena, sent.type, "type");
        sent.text = cut(&arena, sent.text, "text");
    }
    size_t start = out->size;
    frame_encode(out, wire_outcome_content(&sent));
    if (out->size - start > FRAME_MAX_BYTES) {
        out->size = start;
        sent = (wire_outcome_t){.id = sent.id, .ticket = sent.ticket, .type = unstorable, .text = too_large};
        frame_encode(out, wire_outcome_content(&sent));
    }
    arena_release(&arena);
}

static message_t failure(arena_t *arena, const char *key, const char *type, const char *text)
{
    call_failure_t *content = ARENA_NEW(arena, call_failure_t, 1);
    *content = (call_failure_t){key, cut(arena, type, "type"), cut(arena, text, "text")};
    return (message_t){.performative = MUSTER_FAILURE, .content = call_failure_content(content)};
}

message_t outcome_message(arena_t *arena, const char *key, bytes_t encoded)
{
    frame_t frame;
    problem_t problem;
    call_result_t *result = ARENA_NEW(arena, call_result_t, 1);
    content_facts_t facts;
    bool is_read = frame_decode(arena, encoded, &frame, &problem);
    if (is_read) {
        const wire_outcome_t *outcome = bind_value(arena, WIRE_OUTCOME_TYPE, &frame.fields);
        if (outcome->text) {
            return failure(arena, key, outcome->type, outcome->text);
        }
        *result = (call_result_t){.key = key, .has_value = outcome->has_value, .value = outcome->value};
    }
    if (!is_read || !content_check(call_result_content(result), "", &facts, &problem)) {
        return failure(arena, key, unstorable, arena_format(arena, "the result cannot be stored: %s", problem.text));
    }
    return facts.encoded_size > OUTCOME_MAX_BYTES
               ? failure(arena, key, unstorable, too_large)
               : (message_t){.performative = MUSTER_INFORM, .content = call_result_content(result)};
}
