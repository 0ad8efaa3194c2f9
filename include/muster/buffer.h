/* Bytes: a borrowed view, and a growing buffer that owns its own. A zeroed buffer_t is empty and ready. */
#pragma once

#include <muster/export.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} bytes_t;

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buffer_t;

bytes_t bytes_of_string(const char *text) MUSTER_PREFIXED(bytes_of_string);
bool bytes_equal(bytes_t a, bytes_t b) MUSTER_PREFIXED(bytes_equal);

/* memcpy, without the call for up to 16 bytes: two moves that overlap cover each size. */
__attribute__((always_inline)) static inline void bytes_copy_short(char *to, const char *from, size_t size)
{
    if (size > 16 || __builtin_constant_p(size)) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

/* Makes room for `size` more bytes, and for the zero that buffer_text adds. */
void buffer_grow(buffer_t *self, size_t size) MUSTER_PREFIXED(buffer_grow);

/* Adds `size` bytes, at least one, for the caller to fill. */
static inline char *buffer_extend(buffer_t *self, size_t size)
{
    if (self->capacity - self->size <= size) {
        buffer_grow(self, size);
    }
    self->size += size;
    return self->data + self->size - size;
}

static inline void buffer_append(buffer_t *self, const void *data, size_t size)
{
    if (size > 0) {
        memcpy(buffer_extend(self, size), data, size);
    }
}

void buffer_add(buffer_t *self, const char *text) MUSTER_PREFIXED(buffer_add);
void buffer_format(buffer_t *self, const char *format, ...) MUSTER_PREFIXED(buffer_format)
    __attribute__((format(printf, 2, 3)));
void buffer_vformat(buffer_t *self, const char *format, va_list arguments) MUSTER_PREFIXED(buffer_vformat)
    __attribute__((format(printf, 2, 0)));
void buffer_assign(buffer_t *self, bytes_t content) MUSTER_PREFIXED(buffer_assign);
void buffer_drop_front(buffer_t *self, size_t size) MUSTER_PREFIXED(buffer_drop_front);

/* Both views last until the buffer next changes. */
static inline bytes_t buffer_bytes(const buffer_t *self)
{
    return (bytes_t){self->data ? self->data : "", self->size};
}
const char *buffer_text(buffer_t *self) MUSTER_PREFIXED(buffer_text);

static inline void buffer_clear(buffer_t *self)
{
    self->size = 0;
}

void buffer_release(buffer_t *self) MUSTER_PREFIXED(buffer_release);
