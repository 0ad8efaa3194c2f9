#include "ontology/codec.h"

#include <msgpack.h>

static int append(void *out, const char *data, size_t size)
{
    buffer_append(out, data, size);
    return 0;
}

void codec_begin_map(buffer_t *out, size_t count)
{
    msgpack_pack_map(&(msgpack_packer){out, append}, count);
}

void codec_begin_list(buffer_t *out, size_t count)
{
    msgpack_pack_array(&(msgpack_packer){out, append}, count);
}

void codec_string(buffer_t *out, const char *text)
{
    value_t string = value_string(text);
    codec_encode(out, &string);
}

void codec_entry(buffer_t *out, const char *key, value_t value)
{
    codec_string(out, key);
    codec_encode(out, &value);
}

void codec_encode(buffer_t *out, const value_t *value)
{
    msgpack_packer packer = {out, append};
    size_t children = 0;
    switch (value->kind) {
    case VALUE_NIL:
        msgpack_pack_nil(&packer);
        break;
    case VALUE_BOOL:
        (value->boolean ? msgpack_pack_true : msgpack_pack_false)(&packer);
        break;
    case VALUE_INT:
        msgpack_pack_int64(&packer, value->integer);
        break;
    case VALUE_REAL:
        msgpack_pack_double(&packer, value->real);
        break;
    case VALUE_STRING:
        msgpack_pack_str(&packer, value->count);
        buffer_append(out, value->text, value->count);
        break;
    case VALUE_BYTES:
        msgpack_pack_bin(&packer, value->count);
        buffer_append(out, value->text, value->count);
        break;
    case VALUE_LIST:
        msgpack_pack_array(&packer, value->count);
        children = value->count;
        break;
    case VALUE_MAP:
        msgpack_pack_map(&packer, value->count);
        children = 2 * (size_t)value->count;
        break;
    }
    for (size_t i = 0; i < children; i++) {
        codec_encode(out, &value->items[i]);
    }
}
