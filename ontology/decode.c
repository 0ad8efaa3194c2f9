#include "ontology/decode.h"

#include "ontology/codec.h"
#include "ontology/key_set.h"
#include "ontology/structs.h"

typedef struct {
    arena_t *arena;
    cursor_t cursor;
    size_t values_left; /* each takes at least one byte, so the input's size bounds them all */
    rejection_t *rejection;
} decoder_t;

__attribute__((noinline)) static bool check_keys(decoder_t *self, const value_t *map)
{
    key_set_t keys;
    key_set_begin(&keys, map->count);
    for (size_t i = 0; i < map->count; i++) {
        key_set_add(&keys, (bytes_t){map->items[2 * i].text, map->items[2 * i].count});
    }
    return key_set_finish(&keys, true, self->rejection);
}

static bool decode(decoder_t *self, int depth, value_t *out);

static bool decode_children(decoder_t *self, int depth, value_t *out)
{
    size_t count = value_child_count(out);
    bool is_map = out->kind == VALUE_MAP;
    if (depth >= ENCODING_MAX_DEPTH) {
        return reject_encoding_depth(self->rejection);
    }
    if (count > self->values_left) {
        return reject_count(self->rejection);
    }
    self->values_left -= count;
    value_t *items = ARENA_NEW(self->arena, value_t, count);
    out->items = items;
    for (size_t i = 0; i < count; i++) {
        if (!decode(self, depth + 1, &items[i])) {
            return false;
        }
        if (is_map && i % 2 == 1 && items[i - 1].kind != VALUE_STRING) {
            return reject_key_kind(self->rejection);
        }
    }
    return !is_map || check_keys(self, out);
}

static inline bool decode(decoder_t *self, int depth, value_t *out)
{
    if (!cursor_take(&self->cursor, out)) {
        return cursor_reject(self->cursor, self->rejection);
    }
    if (out->kind == VALUE_STRING && !rule_is_text((bytes_t){out->text, out->count})) {
        return reject_invalid_text(self->rejection);
    }
    if (out->kind == VALUE_STRING || out->kind == VALUE_BYTES) {
        out->text = arena_copy(self->arena, out->text, out->count);
    }
    return (out->kind != VALUE_LIST && out->kind != VALUE_MAP) || decode_children(self, depth, out);
}

bool decode_next(arena_t *arena, cursor_t *cursor, int depth, value_t *out, rejection_t *rejection)
{
    decoder_t self = {arena, *cursor, cursor_left(cursor), rejection};
    value_t value;
    if (!decode(&self, depth, &value)) {
        return false;
    }
    *cursor = self.cursor;
    *out = value;
    return true;
}

bool codec_decode(arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem)
{
    rejection_t rejection;
    rejection_begin(&rejection, problem);
    cursor_t cursor = cursor_over(encoded);
    return decode_may_begin(encoded, &rejection) && decode_next(arena, &cursor, 0, out, &rejection) &&
           decode_may_end(&cursor, &rejection);
}
