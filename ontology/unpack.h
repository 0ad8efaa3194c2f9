/* Reads MessagePack straight into a struct, in one pass. It is the quick way for what programs usually send, and knows
 * nothing of errors: NULL means only that the long way must be taken, which has the last word. Whenever it gives a
 * struct, the long way gives the same one. */
#pragma once

#include "ontology/cursor.h"

#include <muster/type.h>

/* One may serve several reads, which then share its budget. */
typedef struct {
    arena_t *arena;
    bool checks;
    long budget; /* for defaults and the room of lists, so that few bytes cannot ask for much */
} unpacker_t;

enum { UNPACK_BUDGET = 200000 };

/* Stands for codec_decode and bind_checked. */
static inline unpacker_t unpacker_checking(arena_t *arena)
{
    return (unpacker_t){arena, true, UNPACK_BUDGET};
}

/* Stands for codec_decode and bind_value, on bytes that codec_decode is known to accept. */
static inline unpacker_t unpacker_trusting(arena_t *arena)
{
    return (unpacker_t){arena, false, INT64_MAX};
}

/* The struct borrows nothing from `encoded`. */
void *unpack_content(unpacker_t *self, const type_t *type, bytes_t encoded);

/* The same for what comes next. After NULL, the cursor is anywhere. */
void *unpack_next_content(unpacker_t *self, const type_t *type, cursor_t *cursor);

/* Has the caller read the `count` items of the list in the frame's field at `offset`, which stays zeroed. `frame` has
 * the fields that came before it. */
typedef struct {
    size_t offset;
    bool (*read)(void *context, const void *frame, size_t count, cursor_t *cursor);
    void *context;
} unpack_hook_t;

/* These read what is wrapped around a content. Each `any` that was sent is left as it is, unchecked, for
 * unpacked_bytes() to give. It and all bytes borrow from what is read. A frame must have its name under the first key.
 */
void *unpack_next_shallow(unpacker_t *self, const type_t *type, cursor_t *cursor);
void *unpack_frame(unpacker_t *self, const type_t *type, bytes_t encoded);
void *unpack_frame_with_hook(unpacker_t *self, const type_t *type, bytes_t encoded, const unpack_hook_t *hook);

#define UNPACK_EMPTY_MAP "\x80"
#define UNPACK_EMPTY_LIST "\x90"

/* `fallback` is for one that was not sent. */
static inline bytes_t unpacked_bytes(const value_t *any, const char *fallback)
{
    return any->kind == VALUE_BYTES ? (bytes_t){any->text, any->count} : bytes_of_string(fallback);
}

/* Whether unpack_frame() would get past the name. */
bool unpack_is_frame(const type_t *type, bytes_t encoded);

/* bind_value for bytes, by whichever way works. NULL if they are no MessagePack. */
void *unpack_or_bind(arena_t *arena, const type_t *type, bytes_t encoded, problem_t *problem);
