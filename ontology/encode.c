#include "ontology/codec.h"

#include "ontology/structs.h"

#include <endian.h>
#include <muster/bind.h>

CODEC_PIECE put_real(buffer_t *out, double real)
{
    enum { DOUBLE = 0xCB };
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    bits = htobe64(bits);
    char *room = buffer_extend(out, 1 + sizeof bits);
    room[0] = (char)DOUBLE;
    memcpy(room + 1, &bits, sizeof bits);
}

CODEC_PIECE put_scalar(buffer_t *out, const value_t *value)
{
    if (value->kind == VALUE_INT) {
        codec_int(out, value->integer);
    } else if (value->kind == VALUE_STRING) {
        codec_text(out, value->text, value->count);
    } else if (value->kind == VALUE_REAL) {
        put_real(out, value->real);
    } else if (value->kind == VALUE_BYTES) {
        codec_bytes(out, (bytes_t){value->text, value->count});
    } else if (value->kind == VALUE_NIL) {
        msgpack_pack_nil(&(msgpack_packer){out, codec_append});
    } else if (value->boolean) {
        msgpack_pack_true(&(msgpack_packer){out, codec_append});
    } else {
        msgpack_pack_false(&(msgpack_packer){out, codec_append});
    }
}

__attribute__((noinline)) static void put_children(buffer_t *out, const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    if (is_map) {
        codec_begin_map(out, value->count);
    } else {
        codec_begin_list(out, value->count);
    }
    for (size_t i = 0; i < (size_t)value->count * (is_map ? 2 : 1); i++) {
        codec_encode(out, &value->items[i]);
    }
}

void codec_encode(buffer_t *out, const value_t *value)
{
    if (value->kind == VALUE_LIST || value->kind == VALUE_MAP) {
        put_children(out, value);
    } else {
        put_scalar(out, value);
    }
}

/* Most fields are numbers, so those are encoded inline. */
CODEC_PIECE put_part(buffer_t *out, const type_t *type, const char *data)
{
    if (type->kind == TYPE_REAL) {
        put_real(out, *(const double *)data);
    } else if (type->kind == TYPE_INT) {
        codec_int(out, *(const int64_t *)data);
    } else {
        codec_encode_content(out, (content_t){type, data});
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

void codec_encode_fields(buffer_t *out, content_t record)
{
    for (size_t i = 0; i < record.type->count; i++) {
        const field_t *field = &record.type->fields[i];
        const void *data = field_data(field, record.data);
        if (data) {
            codec_text(out, field->key.text, field->key.count);
            put_part(out, field->type, data);
        }
    }
}

static void put_collection(buffer_t *out, const type_t *type, const void *data)
{
    collection_t all = collection_load(type, data);
    if (type->kind == TYPE_MAP) {
        codec_begin_map(out, all.count);
    } else {
        codec_begin_list(out, all.count);
    }
    for (size_t i = 0; i < all.count; i++) {
        if (type->kind == TYPE_MAP) {
            codec_string(out, all.names[i] ? all.names[i] : "");
        }
        put_part(out, type->item, all.items + i * type->item->size);
    }
}

static void put_point(buffer_t *out, const double *axes, size_t count)
{
    codec_begin_list(out, count);
    for (size_t i = 0; i < count; i++) {
        put_real(out, axes[i]);
    }
}

static void put_file(buffer_t *out, const file_t *file)
{
    codec_begin_map(out, 2);
    codec_string_entry(out, "path", file->path ? file->path : "");
    codec_entry(out, "content", value_bytes(file->content));
}

void codec_encode_content(buffer_t *out, content_t content)
{
    const vec2_t *flat = content.data;
    const vec3_t *point = content.data;
    switch (content.type->kind) {
    case TYPE_RECORD:
        codec_begin_map(out, codec_count_fields(content));
        codec_encode_fields(out, content);
        break;
    case TYPE_LIST:
    case TYPE_MAP:
        put_collection(out, content.type, content.data);
        break;
    case TYPE_VEC2:
        put_point(out, (double[]){flat->x, flat->y}, 2);
        break;
    case TYPE_VEC3:
        put_point(out, (double[]){point->x, point->y, point->z}, 3);
        break;
    case TYPE_FILE:
        put_file(out, content.data);
        break;
    case TYPE_ANY:
        codec_encode(out, content.data);
        break;
    default: {
        value_t scalar = lift_scalar(content);
        put_scalar(out, &scalar);
    }
    }
}
