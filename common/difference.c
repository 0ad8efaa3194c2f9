#include "common/difference.h"

#include "common/text.h"

static bool have_same_shape(const value_t *a, const value_t *b)
{
    bool same = a->kind == b->kind && a->count == b->count && (a->kind == VALUE_MAP || a->kind == VALUE_LIST);
    for (size_t i = 0; same && a->kind == VALUE_MAP && i < a->count; i++) {
        same = value_equal(&a->items[2 * i], &b->items[2 * i]);
    }
    return same;
}

/* A real is given in full, since two may differ in their last digit. */
void difference_add_side(buffer_t *out, const value_t *value, const char *label)
{
    enum { SHOWN = 300 };
    size_t start = out->size;
    if (value->kind == VALUE_REAL) {
        text_add_real(out, value->real);
    } else {
        value_render(out, value);
    }
    size_t length = out->size - start;
    out->size = start + text_cut((bytes_t){out->data + start, length}, SHOWN);
    buffer_format(out, "%s %s", length > SHOWN ? "..." : "", label);
}

void difference_describe(buffer_t *out, const value_t *a, const char *a_label, const value_t *b, const char *b_label)
{
    size_t count = have_same_shape(a, b) ? a->count : 0;
    for (size_t i = 0; i < count; i++) {
        size_t item = a->kind == VALUE_MAP ? 2 * i + 1 : i;
        if (value_equal(&a->items[item], &b->items[item])) {
            continue;
        }
        buffer_add(out, out->size ? "." : "");
        if (a->kind == VALUE_MAP) {
            text_add_printable(out, bytes_of_string(value_key_at(a, i)));
        } else {
            buffer_format(out, "%zu", i);
        }
        difference_describe(out, &a->items[item], a_label, &b->items[item], b_label);
        return;
    }
    buffer_add(out, out->size ? " is " : "it is ");
    difference_add_side(out, a, a_label);
    buffer_add(out, " and ");
    difference_add_side(out, b, b_label);
}

value_t difference_drop_new_keys(arena_t *arena, const value_t *recorded, const value_t *found)
{
    if (recorded->kind != VALUE_MAP || found->kind != VALUE_MAP) {
        return *found;
    }
    value_t *items = ARENA_NEW(arena, value_t, 2 * (size_t)recorded->count);
    for (size_t i = 0; i < recorded->count; i++) {
        const value_t *item = value_get(found, value_key_at(recorded, i));
        items[2 * i] = recorded->items[2 * i];
        items[2 * i + 1] = item ? difference_drop_new_keys(arena, value_at(recorded, i), item) : (value_t){0};
    }
    return value_map(items, recorded->count);
}
