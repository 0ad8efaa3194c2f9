#include "ontology/frame.h"

#include "ontology/codec.h"

#include <string.h>

void frame_encode(buffer_t *out, content_t content)
{
    codec_begin_map(out, codec_count_fields(content) + 1);
    codec_string_entry(out, "frame", content.type->name);
    codec_encode_fields(out, content);
}

bool frame_decode(arena_t *arena, bytes_t encoded, frame_t *out, problem_t *problem)
{
    value_t whole;
    if (!codec_decode(arena, encoded, &whole, problem)) {
        return false;
    }
    out->name = value_text_or(value_get(&whole, "frame"), NULL);
    if (!out->name) {
        return problem_set(problem, "a frame is a map with its name under the key \"frame\"");
    }
    out->fields = value_without(arena, whole, "frame");
    return true;
}

bool frame_is(const frame_t *self, const type_t *type)
{
    return strcmp(self->name, type->name) == 0;
}
