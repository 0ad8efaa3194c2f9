#include "ontology/normalize.h"

#include "common/text.h"
#include "common/value_checks.h"

#include <string.h>

static const char *spelling_of(arena_t *arena, const value_t *scalar)
{
    if (scalar->kind == VALUE_STRING) {
        return scalar->text;
    }
    if (scalar->origin && scalar->origin->written) {
        return scalar->origin->written;
    }
    buffer_t text = {0};
    if (scalar->kind == VALUE_REAL) {
        text_add_real(&text, scalar->real);
    } else {
        value_render(&text, scalar);
    }
    const char *spelling = arena_string(arena, buffer_text(&text));
    buffer_release(&text);
    return spelling;
}

static value_t normalize_scalar(arena_t *arena, const type_t *type, value_t value)
{
    for (size_t i = 0; type->kind == TYPE_ENUM && value.kind == VALUE_STRING && i < type->count; i++) {
        if (strcasecmp(value.text, type->words[i]) == 0) {
            return value_string(type->words[i]);
        }
    }
    if (type->kind == TYPE_INT && value_is_whole_real(&value)) {
        return value_int((int64_t)value.real);
    }
    if (type_is_text(type) && value.kind != VALUE_NIL && value.kind != VALUE_BYTES) {
        const char *text = spelling_of(arena, &value);
        return value_string(type->kind == TYPE_NAME && type->lowercase ? text_lowercase(arena, text) : text);
    }
    return value;
}

value_t normalize_value(arena_t *arena, const type_t *type, value_t value)
{
    if (value.kind != VALUE_MAP && value.kind != VALUE_LIST) {
        value_t scalar = normalize_scalar(arena, type, value);
        scalar.origin = value.origin;
        return scalar;
    }
    size_t stride = value.kind == VALUE_MAP ? 2 : 1;
    value_t *items = arena_extend(arena, value.items, stride * value.count, sizeof *items);
    for (value_t *entry = items; entry < items + stride * value.count; entry += stride) {
        const field_t *field = value.kind == VALUE_MAP ? type_field(type, entry->text) : NULL;
        if (field) {
            entry->text = field->key.text;
        }
        if (field || type->item) {
            entry[stride - 1] = normalize_value(arena, field ? field->type : type->item, entry[stride - 1]);
        }
    }
    value.items = items;
    return value;
}
