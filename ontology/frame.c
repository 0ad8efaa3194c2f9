#include "ontology/frame.h"

#include "ontology/bind.h"
#include "ontology/codec.h"

#include <string.h>

void frame_encode(buffer_t *out, content_t content)
{
    arena_t arena = {0};
    value_t fields = lift_content(&arena, content);
    codec_begin_map(out, fields.count + 1);
    codec_entry(out, "frame", value_string(content.type->name));
    for (size_t i = 0; i < 2 * (size_t)fields.count; i++) {
        codec_encode(out, &fields.items[i]);
    }
    arena_release(&arena);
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
