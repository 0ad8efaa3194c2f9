/* Many allocations with one lifetime. A zeroed arena_t is ready for use. */
#pragma once

#include <muster/export.h>
#include <stdarg.h>
#include <stddef.h>

typedef struct {
    struct arena_block *newest;
} arena_t;

/* Zeroed, aligned room for `count` items. */
MUSTER_API void *arena_array(arena_t *self, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_array((arena), (count), sizeof(type)))

/* Copies `size` bytes and adds a terminating zero. */
char *arena_copy(arena_t *self, const void *data, size_t size) MUSTER_PREFIXED(arena_copy)
    __attribute__((returns_nonnull));
char *arena_string(arena_t *self, const char *text) MUSTER_PREFIXED(arena_string) __attribute__((returns_nonnull));
MUSTER_API char *arena_format(arena_t *self, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *arena_vformat(arena_t *self, const char *format, va_list arguments) MUSTER_PREFIXED(arena_vformat)
    __attribute__((format(printf, 2, 0)));

/* A copy of `items` with one more zeroed item at its end. */
MUSTER_API void *arena_extend(arena_t *self, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Frees every allocation, but keeps one block of memory for reuse. */
void arena_reset(arena_t *self) MUSTER_PREFIXED(arena_reset);
MUSTER_API void arena_release(arena_t *self);
