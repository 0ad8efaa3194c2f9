#include "support/garble.h"

#include "ontology/codec.h"

#include <math.h>
#include <muster/alloc.h>

#define ONE_OF(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

static bool one_in(random_t *random, uint64_t chances)
{
    return random_below(random, chances) == 0;
}

static value_t some_integer(random_t *random)
{
    static const int shifts[] = {0, 4, 5, 7, 8, 15, 16, 31, 32, 62};
    int64_t edge = ((int64_t)1 << ONE_OF(random, shifts)) - 1 + (int64_t)random_below(random, 3);
    return value_int(!one_in(random, 4) ? 1 + (int64_t)random_below(random, 9) : one_in(random, 2) ? edge : -edge);
}

static value_t some_real(random_t *random)
{
    static const double odd[] = {-0.0, 1, 2, -0.5, 1e300, INFINITY, NAN};
    return one_in(random, 8) ? value_int(1) : value_real(one_in(random, 6) ? ONE_OF(random, odd) : random_unit(random));
}

static value_t some_text(random_t *random)
{
    static const char *const usual[] = {"a", "b", "cy", "Ann", "x-1"};
    static const char *const odd[] = {
        "", "-a", "a b", "\xC3\xA9", "\xC3", "fives", "a-name-of-more-than-thirty-one-letters"};
    value_t zero_within = {.kind = VALUE_STRING, .count = 3, .text = "a\0b"};
    return one_in(random, 60) ? zero_within
                              : value_string(one_in(random, 6) ? ONE_OF(random, odd) : ONE_OF(random, usual));
}

static value_t some_items(random_t *random, arena_t *arena, const type_t *item, size_t count, bool is_map)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * count);
    for (size_t i = 0, used = 0; i < count; i++) {
        if (is_map) {
            items[used++] = one_in(random, 50) ? value_int(1) : some_text(random);
        }
        items[used++] = garble_value(random, arena, item);
    }
    return is_map ? value_map(items, count) : value_list(items, count);
}

static value_t anything(random_t *random, arena_t *arena)
{
    static const type_t any = {.kind = TYPE_ANY};
    switch (random_below(random, 8)) {
    case 0:
        return (value_t){0};
    case 1:
        return value_bool(one_in(random, 2));
    case 2:
        return some_integer(random);
    case 3:
        return some_real(random);
    case 4:
        return some_text(random);
    case 5:
        return value_bytes((bytes_t){"\0\1\2\3", random_below(random, 5)});
    default:
        return some_items(random, arena, &any, random_below(random, 4), one_in(random, 2));
    }
}

static value_t some_record(random_t *random, arena_t *arena, const type_t *type)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * type->count);
    size_t count = 0;
    size_t first = type->count && one_in(random, 4) ? random_below(random, type->count) : 0;
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[one_in(random, 60) ? 0 : (first + i) % type->count];
        if (field->optional || field->fallback ? one_in(random, 4) : !one_in(random, 20)) {
            items[2 * count] = one_in(random, 60) ? some_text(random) : field->key;
            items[2 * count++ + 1] = garble_value(random, arena, field->type);
        }
    }
    return value_map(items, count);
}

value_t garble_value(random_t *random, arena_t *arena, const type_t *type)
{
    static const type_t real = {.kind = TYPE_REAL};
    switch (one_in(random, 30) ? TYPE_ANY : type->kind) {
    case TYPE_BOOL:
        return value_bool(one_in(random, 2));
    case TYPE_INT:
        return some_integer(random);
    case TYPE_REAL:
        return some_real(random);
    case TYPE_STRING:
    case TYPE_NAME:
        return some_text(random);
    case TYPE_BYTES:
        return value_bytes((bytes_t){"\0\1\2\3", random_below(random, 5)});
    case TYPE_FILE:
        return value_with(arena, value_with(arena, (value_t){0}, "path", some_text(random)), "content",
                          value_bytes(bytes_of_string("x")));
    case TYPE_VEC2:
    case TYPE_VEC3:
        return some_items(random, arena, &real, (type->kind == TYPE_VEC2) != one_in(random, 10) ? 2 : 3, false);
    case TYPE_ENUM:
        return one_in(random, 10) ? some_text(random) : value_string(type->words[random_below(random, type->count)]);
    case TYPE_RECORD:
        return some_record(random, arena, type);
    case TYPE_LIST:
    case TYPE_MAP:
        return some_items(random, arena, type->item, random_below(random, 4), type->kind == TYPE_MAP);
    default:
        return anything(random, arena);
    }
}

static void put_tagged(buffer_t *out, uint64_t tag, uint64_t bits, size_t size)
{
    buffer_append(out, &(unsigned char){(unsigned char)tag}, 1);
    while (size-- > 0) {
        buffer_append(out, &(unsigned char){(unsigned char)(bits >> (8 * size))}, 1);
    }
}

/* Any of the forms in MessagePack's specification. One that is too narrow just gives another number. */
static void put_head_loosely(random_t *random, const value_t *value, buffer_t *out)
{
    uint64_t form = random_below(random, value->kind == VALUE_INT ? 8 : value->kind >= VALUE_LIST ? 2 : 3);
    uint32_t single = 0;
    switch (value->kind) {
    case VALUE_INT:
        put_tagged(out, 0xCC + form, (uint64_t)value->integer, (size_t)1 << (form % 4));
        break;
    case VALUE_REAL:
        memcpy(&single, &(float){fabs(value->real) < 1e30 ? (float)value->real : INFINITY}, sizeof single);
        put_tagged(out, 0xCA, single, sizeof single);
        break;
    case VALUE_STRING:
    case VALUE_BYTES:
        put_tagged(out, (value->kind == VALUE_STRING ? 0xD9 : 0xC4) + form, value->count, (size_t)1 << form);
        buffer_append(out, value->text, value->count);
        break;
    default:
        put_tagged(out, (value->kind == VALUE_LIST ? 0xDC : 0xDE) + form, value->count, (size_t)2 << form);
    }
}

static void put_loosely(random_t *random, const value_t *value, buffer_t *out)
{
    if (value->kind > VALUE_BOOL && one_in(random, 12)) {
        put_head_loosely(random, value, out);
    } else if (value->kind == VALUE_MAP) {
        codec_begin_map(out, value->count);
    } else if (value->kind == VALUE_LIST) {
        codec_begin_list(out, value->count);
    } else {
        codec_encode(out, value);
    }
    size_t items = value->kind == VALUE_MAP ? 2 * (size_t)value->count : value->kind == VALUE_LIST ? value->count : 0;
    for (size_t i = 0; i < items; i++) {
        put_loosely(random, &value->items[i], out);
    }
}

void garble_encode(random_t *random, const value_t *value, buffer_t *out)
{
    buffer_clear(out);
    put_loosely(random, value, out);
    if (one_in(random, 8)) {
        out->data[random_below(random, out->size)] = (char)random_below(random, 256);
    } else if (one_in(random, 20)) {
        out->size = random_below(random, out->size);
    } else if (one_in(random, 20)) {
        buffer_add(out, "\1");
    }
}
