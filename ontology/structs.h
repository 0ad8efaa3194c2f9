/* Helpers for code that walks the generated structs. */
#pragma once

#include <muster/type.h>

/* Binds one field of a zeroed record, as bind_value would. `value` may be NULL. */
void bind_field(arena_t *arena, const field_t *field, const value_t *value, void *record);

/* The layout that every generated list and map has. A list ends before `names`. */
typedef struct {
    char *items;
    size_t count;
    const char **names;
} collection_t;

static inline collection_t collection_load(const type_t *type, const void *data)
{
    collection_t all = {0};
    memcpy(&all, data, offsetof(collection_t, names));
    if (type->kind == TYPE_MAP) {
        memcpy(&all, data, sizeof all);
    }
    return all;
}

static inline void collection_store(const type_t *type, collection_t all, void *data)
{
    memcpy(data, &all, type->kind == TYPE_MAP ? sizeof all : offsetof(collection_t, names));
}

static inline bool field_is_present(const field_t *field, const char *record)
{
    if (!field->optional) {
        return true;
    }
    return type_is_text(field->type) ? *(const char *const *)(record + field->offset) != NULL
                                     : *(const bool *)(record + field->presence_offset);
}

static inline void field_mark_present(const field_t *field, char *record)
{
    if (field->optional && !type_is_text(field->type)) {
        *(bool *)(record + field->presence_offset) = true;
    }
}

/* For a bool, a number, bytes, a text or an enum. */
static inline value_t lift_scalar(content_t content)
{
    const char *text = NULL;
    switch (content.type->kind) {
    case TYPE_BOOL:
        return value_bool(*(const bool *)content.data);
    case TYPE_INT:
        return value_int(*(const int64_t *)content.data);
    case TYPE_REAL:
        return value_real(*(const double *)content.data);
    case TYPE_BYTES:
        return value_bytes(*(const bytes_t *)content.data);
    case TYPE_ENUM: {
        size_t index = (size_t) * (const int *)content.data;
        text = index < content.type->count ? content.type->words[index] : NULL;
        break;
    }
    default:
        text = *(const char *const *)content.data;
    }
    return value_string(text ? text : "");
}
