/* content_copy(): each struct or array is copied whole, and then whatever it points at is copied behind it. */
#include "ontology/content.h"
#include "ontology/structs.h"

/* Each function takes the start of the free room, and returns the start of what is still free. */
__attribute__((always_inline)) static inline char *adopt(char *room, const type_t *type, void *data);

static inline char *adopt_bytes(char *room, const char **data, size_t size)
{
    bytes_copy_short(room, *data, size);
    room[size] = '\0';
    *data = room;
    return room + copy_room(size + 1);
}

static inline char *adopt_text(char *room, const char **text)
{
    return adopt_bytes(room, text, *text ? strlen(*text) : 0);
}

static inline void *copy_array(char **room, const void *items, size_t size)
{
    void *copy = size ? memcpy(*room, items, size) : *room;
    *room += copy_room(size);
    return copy;
}

__attribute__((noinline)) static char *adopt_value(char *room, value_t *value)
{
    value->origin = NULL;
    if (value->kind == VALUE_STRING || value->kind == VALUE_BYTES) {
        return adopt_bytes(room, &value->text, value->count);
    }
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        value_t *items = copy_array(&room, value->items, value_child_count(value) * sizeof *items);
        value->items = items;
        for (size_t i = 0; i < value_child_count(value); i++) {
            room = adopt_value(room, &items[i]);
        }
    }
    return room;
}

static inline bool holds_no_pointer(const type_t *type)
{
    enum { KINDS = 1 << TYPE_BOOL | 1 << TYPE_INT | 1 << TYPE_REAL | 1 << TYPE_VEC2 | 1 << TYPE_VEC3 | 1 << TYPE_ENUM };
    return (KINDS >> type->kind) & 1;
}

__attribute__((noinline)) static char *adopt_record(char *room, const type_t *type, char *record)
{
    const field_t *field = type->fields;
    for (size_t left = type->count; left > 0; left--, field++) {
        if (holds_no_pointer(field->type) && !field->optional) {
            continue;
        }
        char *member = record + field->offset;
        const void *data = field_data(field, record);
        if (!data) {
            field_clear(field, record);
        } else if (type_is_text(field->type)) {
            room = adopt_text(room, (const char **)member);
        } else {
            if (data != member) {
                *(value_t *)member = *field->fallback;
            }
            room = adopt(room, field->type, member);
        }
    }
    return room;
}

__attribute__((noinline)) static char *adopt_collection(char *room, const type_t *type, void *data)
{
    collection_t all = collection_load(type, data);
    size_t size = type_size(type->item);
    all.items = copy_array(&room, all.items, all.count * size);
    if (type->kind == TYPE_MAP) {
        all.names = copy_array(&room, all.names, all.count * sizeof *all.names);
        for (size_t i = 0; i < all.count; i++) {
            room = adopt_text(room, &all.names[i]);
        }
    }
    collection_store(type, all, data);
    if (all.count > 0 && !holds_no_pointer(type->item) && !type_is_all_numbers(type->item)) {
        for (size_t i = 0; i < all.count; i++) {
            room = adopt(room, type->item, all.items + i * size);
        }
    }
    return room;
}

__attribute__((always_inline)) static inline char *adopt(char *room, const type_t *type, void *data)
{
    bytes_t *bytes = data;
    file_t *file = data;
    switch (type->kind) {
    case TYPE_RECORD:
        return adopt_record(room, type, data);
    case TYPE_LIST:
    case TYPE_MAP:
        return adopt_collection(room, type, data);
    case TYPE_STRING:
    case TYPE_NAME:
        return adopt_text(room, data);
    case TYPE_BYTES:
        return adopt_bytes(room, &bytes->data, bytes->size);
    case TYPE_FILE:
        return adopt_bytes(adopt_text(room, &file->path), &file->content.data, file->content.size);
    case TYPE_ANY:
        return adopt_value(room, data);
    default:
        return room;
    }
}

void content_copy(content_t content, void *room)
{
    size_t size = type_size(content.type);
    if (content.type->kind == TYPE_RECORD && content.type->count == 0) {
        memset(room, 0, size); /* its data may be NULL */
        return;
    }
    bytes_copy_short(room, content.data, size);
    adopt((char *)room + copy_room(size), content.type, room);
}

content_t content_clone(arena_t *arena, content_t content)
{
    void *room = arena_array(arena, 1, content_measure(content).copy_size);
    content_copy(content, room);
    return (content_t){content.type, room};
}
