/* Encodes values and structs as MessagePack, and decodes it to values. unpack.h decodes it to structs. */
#pragma once

#include "ontology/tags.h"

#include <msgpack/pack.h>
#include <muster/type.h>

/* Reads exactly one value, and copies all it needs. It refuses counts beyond the bytes that follow, invalid UTF-8, keys
 * that are repeated or no strings, extension types, more than 32 levels and trailing bytes. */
bool codec_decode(arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem);

/* Checks bytes as codec_decode() and conform_untyped() would, but builds no value. `canonical` becomes what
 * codec_encode() would give: `encoded` itself if that is canonical already, and else a copy in `spare`. */
bool codec_check(bytes_t encoded, const char *place, buffer_t *spare, bytes_t *canonical, problem_t *problem);

/* Appends `value` with the shortest form of each integer and length, and every real in 64 bits. */
void codec_encode(buffer_t *out, const value_t *value);

/* Appends a struct. The bytes are those that codec_encode() gives for lift_content() of it. */
void codec_encode_content(buffer_t *out, content_t content);

/* The same in two steps, for a caller that adds entries of its own to a record's map. */
size_t codec_count_fields(content_t record);
void codec_encode_fields(buffer_t *out, content_t record);

/* The sizes of what the functions here append. A map's head is as long as a list's. */
enum { CODEC_REAL_SIZE = 9 };

static inline size_t codec_bytes_head_size(size_t size)
{
    return size <= UINT8_MAX ? 2 : size <= UINT16_MAX ? 3 : 5;
}

static inline size_t codec_text_head_size(size_t size)
{
    return __builtin_expect(size < SHORT_STRING_LIMIT, true) ? 1 : codec_bytes_head_size(size);
}

static inline size_t codec_list_head_size(size_t count)
{
    return count < SHORT_LIST_LIMIT ? 1 : count <= UINT16_MAX ? 3 : 5;
}

static inline size_t codec_int_size(int64_t integer)
{
    if (integer >= -32 && integer < 128) {
        return 1;
    }
    uint64_t magnitude = integer < 0 ? 2 * ~(uint64_t)integer : (uint64_t)integer;
    return magnitude <= UINT32_MAX ? codec_bytes_head_size((size_t)magnitude) : 9;
}

static inline int codec_append(void *out, const char *data, size_t size)
{
    buffer_append(out, data, size);
    return 0;
}

/* These append one piece each, for a writer that splices in parts that are encoded already. Each is inlined, so that
 * a key that is known at compile time becomes a few stores. */
#define CODEC_PIECE __attribute__((always_inline)) static inline void

CODEC_PIECE codec_begin_map(buffer_t *out, size_t count)
{
    msgpack_pack_map(&(msgpack_packer){out, codec_append}, count);
}

CODEC_PIECE codec_begin_list(buffer_t *out, size_t count)
{
    msgpack_pack_array(&(msgpack_packer){out, codec_append}, count);
}

CODEC_PIECE codec_text(buffer_t *out, const char *text, size_t size)
{
    if (size < SHORT_STRING_LIMIT) { /* nearly every string, and every key */
        char *room = buffer_extend(out, 1 + size);
        room[0] = (char)(TAG_SHORT_STRING | size);
        bytes_copy_short(room + 1, text, size);
        return;
    }
    msgpack_pack_str(&(msgpack_packer){out, codec_append}, size);
    buffer_append(out, text, size);
}

CODEC_PIECE codec_string(buffer_t *out, const char *text)
{
    codec_text(out, text, strlen(text));
}

CODEC_PIECE codec_bytes(buffer_t *out, bytes_t bytes)
{
    msgpack_pack_bin(&(msgpack_packer){out, codec_append}, bytes.size);
    buffer_append(out, bytes.data, bytes.size);
}

CODEC_PIECE codec_int(buffer_t *out, int64_t integer)
{
    if ((uint64_t)integer < TAG_SHORT_MAP) {
        *buffer_extend(out, 1) = (char)integer;
    } else {
        codec_encode(out, &(value_t){VALUE_INT, .integer = integer});
    }
}

CODEC_PIECE codec_int_entry(buffer_t *out, const char *key, int64_t integer)
{
    codec_string(out, key);
    codec_int(out, integer);
}

CODEC_PIECE codec_string_entry(buffer_t *out, const char *key, const char *text)
{
    codec_string(out, key);
    codec_string(out, text);
}

CODEC_PIECE codec_nil_entry(buffer_t *out, const char *key)
{
    codec_string(out, key);
    msgpack_pack_nil(&(msgpack_packer){out, codec_append});
}

CODEC_PIECE codec_entry(buffer_t *out, const char *key, value_t value)
{
    codec_string(out, key);
    codec_encode(out, &value);
}
