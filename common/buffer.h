/* Bytes: a borrowed view, and a growing buffer that owns its own. A zeroed buffer_t is empty and ready. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *data;
    size_t size;
} bytes_t;

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buffer_t;

bytes_t bytes_of_string(const char *text);
bool bytes_equal(bytes_t a, bytes_t b);

void buffer_append(buffer_t *self, const void *data, size_t size);
void buffer_add(buffer_t *self, const char *text);
void buffer_format(buffer_t *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vformat(buffer_t *self, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
void buffer_assign(buffer_t *self, bytes_t content);
void buffer_drop_front(buffer_t *self, size_t size);

/* Both views last until the buffer next changes. */
bytes_t buffer_bytes(const buffer_t *self);
const char *buffer_text(buffer_t *self);

void buffer_clear(buffer_t *self);
void buffer_release(buffer_t *self);
