/* Helpers for code that walks the structs of types. */
#pragma once

#include "common/value_checks.h"
#include "ontology/layout.h"

#include <muster/type.h>

/* Whether bind_value() would take `value` for this type. Of a list or a map it reads only the kind and the count. */
bool bind_fits(const type_t *type, const value_t *value);

/* Binds `value`, which may be NULL, into a zeroed struct, as bind_value would. */
void bind_into(arena_t *arena, const type_t *type, const value_t *value, void *out);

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

/* A type that is written by hand, such as `{.kind = TYPE_ANY}`, may leave its size out. */
static inline size_t type_size(const type_t *type)
{
    return type->size ? type->size : layout_size_of_kind(type->kind);
}

/* Whether its struct is nothing but int64_t and double, with no padding. */
static inline bool type_is_all_numbers(const type_t *type)
{
    if (type->kind != TYPE_RECORD) {
        return type->kind == TYPE_REAL || type->kind == TYPE_INT || type->kind == TYPE_VEC2 || type->kind == TYPE_VEC3;
    }
    for (size_t i = 0; i < type->count; i++) {
        if (type->fields[i].optional || !type_is_all_numbers(type->fields[i].type)) {
            return false;
        }
    }
    return type->count > 0;
}

/* What one struct, array or string takes of content_copy()'s room. */
static inline size_t copy_room(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

/* Whether the struct has a `has_<name>` beside it. */
static inline bool field_has_flag(const field_t *field)
{
    return field->optional && !type_is_text(field->type);
}

/* The member, or NULL if it is absent. Nil counts as absent to a reader, so an `any` that is nil gives its default. */
__attribute__((always_inline)) static inline const void *field_data(const field_t *field, const char *record)
{
    if (!record) {
        __builtin_unreachable(); /* only a record with no fields may be NULL */
    }
    const void *member = record + field->offset;
    if (field->optional && !(type_is_text(field->type) ? *(const char *const *)member != NULL
                                                       : *(const bool *)(record + field->presence_offset))) {
        return NULL;
    }
    if (field->type->kind == TYPE_ANY && ((const value_t *)member)->kind == VALUE_NIL &&
        (field->optional || field->fallback)) {
        return field->fallback;
    }
    return member;
}

static inline bool field_is_present(const field_t *field, const char *record)
{
    return !field->optional || field_data(field, record) != NULL;
}

static inline void field_mark_present(const field_t *field, char *record)
{
    if (field_has_flag(field)) {
        *(bool *)(record + field->presence_offset) = true;
    }
}

static inline void field_clear(const field_t *field, char *record)
{
    memset(record + field->offset, 0, field->type->size);
    if (field_has_flag(field)) {
        *(bool *)(record + field->presence_offset) = false;
    }
}

/* -1 if it is none of the enum's words. */
static inline int enum_index(const type_t *type, bytes_t text)
{
    for (size_t i = 0; text.size > 0 && i < type->count; i++) {
        const char *word = type->words[i];
        if (word[0] == text.data[0] && strlen(word) == text.size && memcmp(word, text.data, text.size) == 0) {
            return (int)i;
        }
    }
    return -1;
}

/* "" for a number that is none of the enum's. */
static inline const char *enum_word(const type_t *type, int number)
{
    return (size_t)number < type->count ? type->words[number] : "";
}
