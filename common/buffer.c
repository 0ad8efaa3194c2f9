#include <muster/buffer.h>

#include <muster/alloc.h>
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

void buffer_grow(buffer_t *self, size_t size)
{
    self->data = alloc_reserve(self->data, &self->capacity, self->size + size + 1, 1);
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

const char *buffer_text(buffer_t *self)
{
    if (self->capacity == 0) {
        buffer_grow(self, 0);
    }
    self->data[self->size] = '\0';
    return self->data;
}

void buffer_release(buffer_t *self)
{
    free(self->data);
    *self = (buffer_t){0};
}
