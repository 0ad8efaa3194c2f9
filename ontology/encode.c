#include "ontology/codec.h"

#include "ontology/structs.h"

#include <endian.h>

#define INLINED __attribute__((always_inline)) static inline

/* The functions here pass the end of the output along in a register, and bring the buffer's size up to date only when
 * they leave this file. Each takes that position with SLACK bytes free behind it, and gives the new position. */
enum { SLACK = 40 }; /* enough for a short string, a vec3 or any head */

static char *put_other(buffer_t *out, char *next, const type_t *type, const void *data);

__attribute__((noinline)) static char *grow(buffer_t *out, const char *next, size_t size)
{
    out->size = (size_t)(next - out->data);
    buffer_grow(out, size);
    return out->data + out->size;
}

INLINED char *reserve(buffer_t *out, char *next, size_t size)
{
    return (size_t)(out->data + out->capacity - next) > size ? next : grow(out, next, size);
}

INLINED char *begin(buffer_t *out)
{
    if (out->capacity - out->size <= SLACK) {
        buffer_grow(out, SLACK);
    }
    return out->data + out->size;
}

INLINED void finish(buffer_t *out, const char *next)
{
    out->size = (size_t)(next - out->data);
}

INLINED int write_at(void *position, const char *data, size_t size)
{
    char **next = position;
    memcpy(*next, data, size);
    *next += size;
    return 0;
}

/* msgpack-c chooses the form of each number and length. */
#define PACKER_AT(next) (&(msgpack_packer){&(next), write_at})

__attribute__((noinline, flatten)) static char *put_long_int(char *next, int64_t integer)
{
    msgpack_pack_int64(PACKER_AT(next), integer);
    return next;
}

INLINED char *put_int(char *next, int64_t integer)
{
    *next = (char)integer;
    return (uint64_t)integer < TAG_SHORT_MAP ? next + 1 : put_long_int(next, integer);
}

INLINED char *put_real(char *next, const double *real)
{
    uint64_t bits = 0;
    memcpy(&bits, real, sizeof bits);
    bits = htobe64(bits);
    next[0] = (char)TAG_DOUBLE;
    memcpy(next + 1, &bits, sizeof bits);
    return next + 1 + sizeof bits;
}

__attribute__((noinline)) static char *put_long_head(char *next, value_kind_t kind, size_t count)
{
    (kind == VALUE_MAP      ? msgpack_pack_map
     : kind == VALUE_LIST   ? msgpack_pack_array
     : kind == VALUE_STRING ? msgpack_pack_str
                            : msgpack_pack_bin)(PACKER_AT(next), count);
    return next;
}

INLINED char *put_head(char *next, bool is_map, size_t count)
{
    *next = (char)((is_map ? TAG_SHORT_MAP : TAG_SHORT_LIST) + count);
    return count < SHORT_LIST_LIMIT ? next + 1 : put_long_head(next, is_map ? VALUE_MAP : VALUE_LIST, count);
}

__attribute__((noinline)) static char *put_long_text(buffer_t *out, char *next, value_kind_t kind, bytes_t text)
{
    if (kind == VALUE_STRING && text.size <= UINT8_MAX) {
        *next++ = (char)TAG_STRING8;
        *next++ = (char)text.size;
    } else {
        next = put_long_head(next, kind, text.size);
    }
    next = reserve(out, next, text.size);
    return (text.size ? (char *)memcpy(next, text.data, text.size) : next) + text.size;
}

INLINED char *put_text(buffer_t *out, char *next, const char *text, size_t size)
{
    if (size >= SHORT_STRING_LIMIT) {
        return put_long_text(out, next, VALUE_STRING, (bytes_t){text, size});
    }
    *next = (char)(TAG_SHORT_STRING + size);
    bytes_copy_short(next + 1, text, size);
    return next + 1 + size;
}

INLINED char *put_string(buffer_t *out, char *next, const char *text)
{
    return put_text(out, next, text, text ? strlen(text) : 0);
}

static char *put_value(buffer_t *out, char *next, const value_t *value)
{
    switch (value->kind) {
    case VALUE_NIL:
    case VALUE_BOOL:
        *next = (char)(value->kind == VALUE_NIL ? TAG_NIL : TAG_FALSE + value->boolean);
        return next + 1;
    case VALUE_INT:
        return put_int(next, value->integer);
    case VALUE_REAL:
        return put_real(next, &value->real);
    case VALUE_STRING:
        return put_text(out, next, value->text, value->count);
    case VALUE_BYTES:
        return put_long_text(out, next, VALUE_BYTES, (bytes_t){value->text, value->count});
    default:
        next = put_head(next, value->kind == VALUE_MAP, value->count);
        for (size_t i = 0, count = value_child_count(value); i < count; i++) {
            next = put_value(out, reserve(out, next, SLACK), &value->items[i]);
        }
        return next;
    }
}

void codec_encode(buffer_t *out, const value_t *value)
{
    finish(out, put_value(out, begin(out), value));
}

static char *put_record(buffer_t *out, char *next, const type_t *type, const char *record);

INLINED char *put_part(buffer_t *out, char *next, const type_t *type, const void *data)
{
    const vec2_t *flat = data;
    const vec3_t *point = data;
    switch (type->kind) {
    case TYPE_REAL:
        return put_real(next, data);
    case TYPE_INT:
        return put_int(next, *(const int64_t *)data);
    case TYPE_BOOL:
        *next = (char)(TAG_FALSE + *(const bool *)data);
        return next + 1;
    case TYPE_VEC2:
        return put_real(put_real(put_head(next, false, 2), &flat->x), &flat->y);
    case TYPE_VEC3:
        return put_real(put_real(put_real(put_head(next, false, 3), &point->x), &point->y), &point->z);
    case TYPE_STRING:
    case TYPE_NAME:
        return put_string(out, next, *(const char *const *)data);
    case TYPE_ENUM:
        return put_string(out, next, enum_word(type, *(const int *)data));
    case TYPE_RECORD:
        return put_record(out, next, type, data);
    default:
        return put_other(out, next, type, data);
    }
}

size_t codec_count_fields(content_t record)
{
    size_t count = 0;
    for (size_t i = 0; i < record.type->count; i++) {
        count += field_is_present(&record.type->fields[i], record.data);
    }
    return count;
}

INLINED char *put_fields(buffer_t *out, char *next, const type_t *type, const char *record, size_t *absent)
{
    const field_t *field = type->fields;
    for (size_t left = type->count; left > 0; left--, field++) {
        const void *data = field_data(field, record);
        if (!data) {
            ++*absent;
            continue;
        }
        size_t size = field->key.count;
        next = put_text(out, reserve(out, next, size + 2 * (size_t)SLACK), field->key.text, size);
        next = put_part(out, next, field->type, data);
    }
    return next;
}

static char *put_record(buffer_t *out, char *next, const type_t *type, const char *record)
{
    bool is_short = type->count < SHORT_LIST_LIMIT; /* its head is then one byte, which is corrected afterwards */
    size_t head = (size_t)(next - out->data);
    size_t absent = 0;
    next = put_head(next, true, is_short ? type->count : codec_count_fields((content_t){type, record}));
    next = put_fields(out, next, type, record, &absent);
    if (absent > 0 && is_short) {
        put_head(out->data + head, true, type->count - absent);
    }
    return next;
}

void codec_encode_fields(buffer_t *out, content_t record)
{
    finish(out, put_fields(out, begin(out), record.type, record.data, &(size_t){0}));
}

static char *put_other(buffer_t *out, char *next, const type_t *type, const void *data)
{
    if (type->kind == TYPE_ANY) {
        return put_value(out, next, data);
    }
    if (type->kind == TYPE_BYTES) {
        return put_long_text(out, next, VALUE_BYTES, *(const bytes_t *)data);
    }
    if (type->kind == TYPE_FILE) {
        const file_t *file = data;
        value_t entries[] = {value_string("path"), value_string(file->path ? file->path : ""), value_string("content"),
                             value_bytes(file->content)};
        return put_value(out, next, &(value_t){VALUE_MAP, 2, .items = entries});
    }
    collection_t all = collection_load(type, data);
    size_t size = type_size(type->item);
    next = put_head(next, type->kind == TYPE_MAP, all.count);
    for (size_t i = 0; i < all.count; i++) {
        if (all.names) {
            next = put_string(out, reserve(out, next, SLACK), all.names[i]);
        }
        next = put_part(out, reserve(out, next, SLACK), type->item, all.items + i * size);
    }
    return next;
}

void codec_encode_content(buffer_t *out, content_t content)
{
    finish(out, put_part(out, begin(out), content.type, content.data));
}
