/* The fast parser: reads well-formed MessagePack directly into a struct, in one pass. It produces no error messages. If
 * it returns NULL, run the slow parser (codec_decode, then bind.h), which either accepts the input or explains why not.
 * Whenever both succeed, they give the same struct. */
#pragma once

#include "ontology/cursor.h"

#include <muster/type.h>

/* One may serve several reads, which then share its budget. */
typedef struct {
    arena_t *arena;
    bool checks;
    long budget; /* limits defaults and list items, so that a small input cannot claim much memory */
} unpacker_t;

enum { UNPACK_BUDGET = 200000 };

/* Validates, as codec_decode() and bind_checked() do. */
static inline unpacker_t unpacker_checking(arena_t *arena)
{
    return (unpacker_t){arena, true, UNPACK_BUDGET};
}

/* Does not validate, like bind_value(). Use it only on bytes that codec_decode() is known to accept. */
static inline unpacker_t unpacker_trusting(arena_t *arena)
{
    return (unpacker_t){arena, false, INT64_MAX};
}

/* The struct borrows nothing from `encoded`. */
void *unpack_content(unpacker_t *self, const type_t *type, bytes_t encoded);

/* The same at a cursor. After NULL, the cursor's position is undefined. */
void *unpack_next_content(unpacker_t *self, const type_t *type, cursor_t *cursor);

/* Lets the caller parse one list of a frame itself: the field at `offset`, which stays zeroed. `read` must consume
 * `count` items, and gets in `frame` the fields that came before the list. */
typedef struct {
    size_t offset;
    bool (*read)(void *context, const void *frame, size_t count, cursor_t *cursor);
    void *context;
} unpack_hook_t;

/* These parse a frame or an envelope, but not its payloads: each field of type `any` is left encoded and unchecked, for
 * unpacked_bytes(). Such fields, and those of type `bytes`, borrow from the input. A frame must have its name under the
 * first key. */
void *unpack_next_shallow(unpacker_t *self, const type_t *type, cursor_t *cursor);
void *unpack_frame(unpacker_t *self, const type_t *type, bytes_t encoded);
void *unpack_frame_with_hook(unpacker_t *self, const type_t *type, bytes_t encoded, const unpack_hook_t *hook);

#define UNPACK_EMPTY_MAP "\x80"

/* The encoded bytes of such a field, or `fallback` if it was not sent. */
static inline bytes_t unpacked_bytes(const value_t *any, const char *fallback)
{
    return any->kind == VALUE_BYTES ? (bytes_t){any->text, any->count} : bytes_of_string(fallback);
}

/* Whether the bytes start as a frame of this type. */
bool unpack_is_frame(const type_t *type, bytes_t encoded);

/* Tries the fast parser, then the slow one, without validating. NULL if the bytes are not MessagePack. */
void *unpack_or_bind(arena_t *arena, const type_t *type, bytes_t encoded, problem_t *problem);
