#include "broker/trace/parting.h"

#include "common/difference.h"
#include "common/digest.h"

#include <inttypes.h>
#include <string.h>

parting_t parting_of_values(arena_t *arena, const side_t sides[2], const char *kind, const char *path,
                            const value_t values[2])
{
    buffer_t text = {0};
    buffer_add(&text, path);
    difference_describe(&text, &values[0], sides[0].label, &values[1], sides[1].label);
    parting_t parting = {kind, arena_string(arena, buffer_text(&text)), .values = {values[0], values[1]}};
    buffer_release(&text);
    return parting;
}

static const char *heading(arena_t *arena, const message_t *message)
{
    return arena_format(arena, "%s -> %s, %s %s", message->sender, message->receiver,
                        performative_name(message->performative), message->subject);
}

bool parting_of_messages(arena_t *arena, const side_t sides[2], const bytes_t encoded[2], parting_t *out,
                         problem_t *problem)
{
    message_t messages[2];
    value_t wholes[2] = {0};
    const bool has[] = {encoded[0].size || !encoded[1].size, encoded[1].size > 0}; /* two empty ones count as corrupt */
    for (size_t i = 0; i < 2; i++) {
        if (has[i] && !trace_decode_message(sides[i].trace, arena, encoded[i], &messages[i], &wholes[i], problem)) {
            return false;
        }
    }
    const message_t *message = &messages[!has[0]];
    *out = parting_of_values(arena, sides, "message", "", wholes);
    const char *cause = has[0] && has[1] ? out->text : arena_format(arena, "it is only %s", sides[!has[0]].label);
    if (has[0] && has[1] && strcmp(messages[0].sender, messages[1].sender) != 0) {
        cause =
            arena_format(arena, "%s, another comes in its place (%s)", sides[1].label, heading(arena, &messages[1]));
    }
    out->text = arena_format(arena, "message #%" PRId64 " (%s): %s", message->id, heading(arena, message), cause);
    out->id = message->id;
    out->agent = message->sender;
    return true;
}

bool parting_of_memories(arena_t *arena, const side_t sides[2], const char *agent, const bytes_t encoded[2],
                         parting_t *out, problem_t *problem)
{
    value_t values[2];
    if (!trace_decode(sides[0].trace, arena, encoded[0], &values[0], problem) ||
        !trace_decode(sides[1].trace, arena, encoded[1], &values[1], problem)) {
        return false;
    }
    *out = parting_of_values(arena, sides, "memory", arena_format(arena, "%s's memory", agent), values);
    out->agent = arena_string(arena, agent);
    return true;
}

parting_t parting_of_lone_memory(arena_t *arena, side_t side, const char *agent)
{
    return (parting_t){"memory", arena_format(arena, "%s's memory changes only %s", agent, side.label),
                       .agent = arena_string(arena, agent)};
}

parting_t parting_of_digests(arena_t *arena, const side_t sides[2], uint64_t first, uint64_t second)
{
    const char *texts[] = {arena_format(arena, DIGEST_FORMAT, first), arena_format(arena, DIGEST_FORMAT, second)};
    return (parting_t){
        "state",
        arena_format(arena, "the digest is %s %s and %s %s", texts[0], sides[0].label, texts[1], sides[1].label),
        .values = {value_string(texts[0]), value_string(texts[1])}};
}
