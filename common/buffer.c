#include "common/buffer.h"

#include "common/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bytes_t bytes_of_string(const char *text)
{
    return (bytes_t){text, strlen(text)};
}

bool bytes_equal(bytes_t a, bytes_t b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* One byte more than asked, for the zero that buffer_text adds. */
static void make_room(buffer_t *self, size_t size)
{
    if (self->capacity - self->size <= size) {
        self->data = alloc_reserve(self->data, &self->capacity, self->size + size + 1, 1);
    }
}

void buffer_append(buffer_t *self, const void *data, size_t size)
{
    if (size > 0) {
        make_room(self, size);
        memcpy(self->data + self->size, data, size);
        self->size += size;
    }
}

void buffer_add(buffer_t *self, const char *text)
{
    buffer_append(self, text, strlen(text));
}

void buffer_vformat(buffer_t *self, const char *format, va_list arguments)
{
    char *text = NULL;
    int size = vasprintf(&text, format, arguments);
    if (size < 0) {
        alloc_failed();
    }
    buffer_append(self, text, (size_t)size);
    free(text);
}

void buffer_format(buffer_t *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(self, format, arguments);
    va_end(arguments);
}

void buffer_assign(buffer_t *self, bytes_t content)
{
    buffer_clear(self);
    buffer_append(self, content.data, content.size);
}

void buffer_drop_front(buffer_t *self, size_t size)
{
    if (size > 0) {
        self->size -= size;
        memmove(self->data, self->data + size, self->size);
    }
}

bytes_t buffer_bytes(const buffer_t *self)
{
    return (bytes_t){self->data ? self->data : "", self->size};
}

const char *buffer_text(buffer_t *self)
{
    make_room(self, 0);
    self->data[self->size] = '\0';
    return self->data;
}

void buffer_clear(buffer_t *self)
{
    self->size = 0;
}

void buffer_release(buffer_t *self)
{
    free(self->data);
    *self = (buffer_t){0};
}
