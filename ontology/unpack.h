/* Reads MessagePack into structs, in one pass. Keys may come in any order. */
#pragma once

#include "ontology/cursor.h"

#include <muster/type.h>

/* As codec_decode() and then bind_value(): what is missing or does not fit takes its default, and unknown keys are
 * skipped. It is for bytes that the broker has checked, and fails only if they cannot be parsed. */
void *unpack_content(arena_t *arena, const type_t *type, bytes_t encoded, problem_t *problem);

typedef enum {
    UNPACK_LENIENT, /* as unpack_content() */
    UNPACK_STRICT,  /* refuses what a struct cannot hold; content_check() must then see to ranges, names and the rest */
} unpack_mode_t;

/* Reads one thing after another from one input. The caller may move `cursor` between two reads. */
typedef struct {
    cursor_t cursor;
    arena_t *arena;
    bool is_strict;
    bool is_shallow;
    long fill_limit; /* the fill budget of each read */
    long fill_budget;
    size_t room; /* for the items of lists and maps in all its reads, so that a small input cannot claim much memory */
    const struct unpack_hook *hook;
    const type_t *frame;
    rejection_t rejection;
} unpacker_t;

void unpacker_begin(unpacker_t *self, arena_t *arena, bytes_t encoded, unpack_mode_t mode, problem_t *problem);

/* The struct borrows nothing from the input. After NULL, the cursor is where it was. */
void *unpack_next(unpacker_t *self, const type_t *type, const char *place);

/* The same, but without the payloads: each field of type `any` is left encoded and unchecked, for
 * unpacked_bytes(). Such fields, and those of type `bytes`, borrow from the input. */
void *unpack_next_shallow(unpacker_t *self, const type_t *type, const char *place);

/* Lets the caller read one list of a frame itself: the field at `offset`, which stays zeroed. `read` must move the
 * cursor past `count` items, or else fill in the problem. */
typedef struct unpack_hook {
    size_t offset;
    bool (*read)(void *context, size_t count, cursor_t *cursor);
    void *context;
} unpack_hook_t;

/* Reads the whole input as a frame, without its payloads. It does not look at the frame's name. `hook` may be NULL. */
void *unpack_frame(unpacker_t *self, const type_t *type, const char *place, const unpack_hook_t *hook);

/* Whether the bytes are a map that has the type's name under "frame". The rest of it may be malformed. */
bool unpack_is_frame(const type_t *type, bytes_t encoded);

#define UNPACK_EMPTY_MAP "\x80"

/* The encoded bytes of a payload, or `fallback` if it was not sent. */
static inline bytes_t unpacked_bytes(const value_t *any, const char *fallback)
{
    return any->kind == VALUE_BYTES ? (bytes_t){any->text, any->count} : bytes_of_string(fallback);
}
