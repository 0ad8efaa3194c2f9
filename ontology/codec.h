/* MessagePack, to and from values. */
#pragma once

#include "common/value.h"

/* Reads exactly one value, and copies all it needs. It refuses what msgpack-c lets through: counts beyond the bytes
 * that follow, invalid UTF-8, keys that are repeated or no strings, extension types and trailing bytes. */
bool codec_decode(arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem);

/* Appends `value` with the shortest form of each integer and length, and every real in 64 bits. */
void codec_encode(buffer_t *out, const value_t *value);

/* These append one piece each, for a writer that splices in parts that are encoded already. */
void codec_begin_map(buffer_t *out, size_t count);
void codec_begin_list(buffer_t *out, size_t count);
void codec_string(buffer_t *out, const char *text);
void codec_entry(buffer_t *out, const char *key, value_t value);
