#include <muster/bind.h>

#include "ontology/conform.h"
#include "ontology/structs.h"

#include <string.h>

static int word_index(const type_t *type, const value_t *value)
{
    return value->kind == VALUE_STRING ? enum_index(type, (bytes_t){value->text, value->count}) : -1;
}

bool bind_fits(const type_t *type, const value_t *value)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return value->kind == VALUE_BOOL;
    case TYPE_INT:
        return value->kind == VALUE_INT;
    case TYPE_REAL:
        return value->kind == VALUE_INT || value->kind == VALUE_REAL;
    case TYPE_STRING:
    case TYPE_NAME:
        return value->kind == VALUE_STRING;
    case TYPE_BYTES:
        return value->kind == VALUE_BYTES;
    case TYPE_VEC2:
        return value->kind == VALUE_LIST && value->count == 2;
    case TYPE_VEC3:
        return value->kind == VALUE_LIST && value->count == 3;
    case TYPE_ANY:
        return value->kind != VALUE_NIL;
    case TYPE_ENUM:
        return word_index(type, value) >= 0;
    case TYPE_LIST:
        return value->kind == VALUE_LIST;
    default:
        return value->kind == VALUE_MAP;
    }
}

void bind_field(arena_t *arena, const field_t *field, const value_t *value, void *record)
{
    const value_t *given = value && bind_fits(field->type, value) ? value : field->fallback;
    if (given || !field->optional) {
        bind_into(arena, field->type, given, (char *)record + field->offset);
    }
    if (given) {
        field_mark_present(field, record);
    }
}

static void bind_record(arena_t *arena, const type_t *type, const value_t *value, char *out)
{
    size_t next = 0;
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[i];
        bool in_place = next < value->count && strcmp(value_key_at(value, next), field->key.text) == 0;
        bind_field(arena, field, in_place ? value_at(value, next++) : value_get(value, field->key.text), out);
    }
}

static void bind_collection(arena_t *arena, const type_t *type, const value_t *value, void *out)
{
    bool is_map = type->kind == TYPE_MAP;
    collection_t all = {arena_array(arena, value->count, type->item->size), value->count, NULL};
    if (is_map) {
        all.names = ARENA_NEW(arena, const char *, all.count);
    }
    for (size_t i = 0; i < all.count; i++) {
        if (is_map) {
            all.names[i] = value_key_at(value, i);
        }
        bind_into(arena, type->item, is_map ? value_at(value, i) : &value->items[i], all.items + i * type->item->size);
    }
    collection_store(type, all, out);
}

static bytes_t bytes_or_none(const value_t *value)
{
    return value && value->kind == VALUE_BYTES ? (bytes_t){value->text, value->count} : (bytes_t){"", 0};
}

void bind_into(arena_t *arena, const type_t *type, const value_t *value, void *out)
{
    static const value_t nil = {0};
    bool given = value && bind_fits(type, value);
    value = given ? value : &nil;
    switch (type->kind) {
    case TYPE_BOOL:
        *(bool *)out = given && value->boolean;
        break;
    case TYPE_INT:
        *(int64_t *)out = value_int_or(value, 0);
        break;
    case TYPE_REAL:
        *(double *)out = value_real_or(value, 0);
        break;
    case TYPE_STRING:
    case TYPE_NAME:
        *(const char **)out = value_text_or(value, "");
        break;
    case TYPE_BYTES:
        *(bytes_t *)out = bytes_or_none(value);
        break;
    case TYPE_FILE:
        *(file_t *)out =
            (file_t){value_text_or(value_get(value, "path"), ""), bytes_or_none(value_get(value, "content"))};
        break;
    case TYPE_VEC2:
        if (given) {
            *(vec2_t *)out = (vec2_t){value_real_or(value->items, 0), value_real_or(value->items + 1, 0)};
        }
        break;
    case TYPE_VEC3:
        if (given) {
            const value_t *xyz = value->items;
            *(vec3_t *)out = (vec3_t){value_real_or(xyz, 0), value_real_or(xyz + 1, 0), value_real_or(xyz + 2, 0)};
        }
        break;
    case TYPE_ANY:
        *(value_t *)out = *value;
        break;
    case TYPE_ENUM:
        *(int *)out = given ? word_index(type, value) : 0;
        break;
    case TYPE_RECORD:
        bind_record(arena, type, value, out);
        break;
    default:
        bind_collection(arena, type, value, out);
    }
}

void *bind_value(arena_t *arena, const type_t *type, const value_t *value)
{
    void *out = arena_array(arena, 1, type_size(type));
    bind_into(arena, type, value, out);
    return out;
}

void *bind_checked(arena_t *arena, const type_t *type, const value_t *value, const char *place, problem_t *problem)
{
    value_t canonical;
    return conform(arena, type, value, place, &canonical, problem) ? bind_value(arena, type, &canonical) : NULL;
}

static value_t lift_record(arena_t *arena, const type_t *type, const char *record)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * type->count);
    size_t count = 0;
    for (const field_t *field = type->fields; field && field < type->fields + type->count; field++) {
        const void *data = field_data(field, record);
        if (data) {
            items[2 * count] = field->key;
            items[2 * count++ + 1] = lift_content(arena, (content_t){field->type, data});
        }
    }
    return value_map(items, count);
}

static value_t lift_collection(arena_t *arena, const type_t *type, const void *data)
{
    bool is_map = type->kind == TYPE_MAP;
    collection_t all = collection_load(type, data);
    value_t *items = ARENA_NEW(arena, value_t, all.count * (is_map ? 2 : 1));
    value_t *next = items;
    for (size_t i = 0; i < all.count; i++) {
        if (is_map) {
            *next++ = value_string(all.names[i] ? all.names[i] : "");
        }
        *next++ = lift_content(arena, (content_t){type->item, all.items + i * type->item->size});
    }
    return is_map ? value_map(items, all.count) : value_list(items, all.count);
}

static value_t lift_point(arena_t *arena, const double *axes, size_t count)
{
    value_t *items = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = value_real(axes[i]);
    }
    return value_list(items, count);
}

value_t lift_content(arena_t *arena, content_t content)
{
    const type_t *type = content.type;
    const vec2_t *flat = content.data;
    const vec3_t *point = content.data;
    switch (type->kind) {
    case TYPE_FILE: {
        const file_t *file = content.data;
        value_t named = value_with(arena, (value_t){0}, "path", value_string(file->path ? file->path : ""));
        return value_with(arena, named, "content", value_bytes(file->content));
    }
    case TYPE_VEC2:
        return lift_point(arena, (double[]){flat->x, flat->y}, 2);
    case TYPE_VEC3:
        return lift_point(arena, (double[]){point->x, point->y, point->z}, 3);
    case TYPE_ANY:
        return *(const value_t *)content.data;
    case TYPE_RECORD:
        return lift_record(arena, type, content.data);
    case TYPE_LIST:
    case TYPE_MAP:
        return lift_collection(arena, type, content.data);
    case TYPE_BOOL:
        return value_bool(*(const bool *)content.data);
    case TYPE_INT:
        return value_int(*(const int64_t *)content.data);
    case TYPE_REAL:
        return value_real(*(const double *)content.data);
    case TYPE_BYTES:
        return value_bytes(*(const bytes_t *)content.data);
    case TYPE_ENUM:
        return value_string(enum_word(type, *(const int *)content.data));
    default: {
        const char *text = *(const char *const *)content.data;
        return value_string(text ? text : "");
    }
    }
}
