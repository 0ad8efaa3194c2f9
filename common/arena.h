/* Many allocations with one lifetime. A zeroed arena_t is ready for use. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    struct arena_block *newest;
} arena_t;

/* Zeroed, aligned room for `count` items. */
void *arena_array(arena_t *self, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type, count) ((type *)arena_array((arena), (count), sizeof(type)))

/* Copies `size` bytes and adds a terminating zero. */
char *arena_copy(arena_t *self, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_string(arena_t *self, const char *text) __attribute__((returns_nonnull));
char *arena_format(arena_t *self, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));
char *arena_vformat(arena_t *self, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* A copy of `items` with one more zeroed item at its end. */
void *arena_extend(arena_t *self, const void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Ends every allocation, and keeps a block for the next ones. */
void arena_reset(arena_t *self);
void arena_release(arena_t *self);
