#include <muster/arena.h>

#include <muster/alloc.h>
#include <muster/buffer.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* GCC and Clang announce AddressSanitizer in different ways. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { FIRST_BLOCK_BYTES = 4096, LARGEST_KEPT_BYTES = 1 << 20, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    size_t capacity;
    size_t used;
    alignas(ALIGNMENT) unsigned char bytes[];
};

__attribute__((noinline)) static void add_block(arena_t *self, size_t needed)
{
    size_t capacity = self->newest ? self->newest->capacity * 2 : FIRST_BLOCK_BYTES;
    capacity = capacity > LARGEST_KEPT_BYTES ? LARGEST_KEPT_BYTES : capacity;
    capacity = capacity < needed ? needed : capacity;
    struct arena_block *block = alloc_resize(NULL, 1, sizeof *block + capacity);
    block->older = self->newest;
    block->capacity = capacity;
    block->used = 0;
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    self->newest = block;
}

static void *take(arena_t *self, size_t size)
{
    size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!self->newest || self->newest->capacity - self->newest->used < padded) {
        add_block(self, padded);
    }
    void *memory = self->newest->bytes + self->newest->used;
    self->newest->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_array(arena_t *self, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        alloc_failed();
    }
    return memset(take(self, total), 0, total);
}

char *arena_copy(arena_t *self, const void *data, size_t size)
{
    char *copy = take(self, size + 1);
    bytes_copy_short(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *arena_string(arena_t *self, const char *text)
{
    return arena_copy(self, text, strlen(text));
}

char *arena_vformat(arena_t *self, const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        alloc_failed();
    }
    char *copy = arena_string(self, text);
    free(text);
    return copy;
}

char *arena_format(arena_t *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(self, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_extend(arena_t *self, const void *items, size_t count, size_t size)
{
    void *longer = arena_array(self, count + 1, size);
    return count > 0 ? memcpy(longer, items, count * size) : longer;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(arena_t *self)
{
    struct arena_block *kept = self->newest;
    if (!kept || kept->capacity > LARGEST_KEPT_BYTES) {
        arena_release(self);
        return;
    }
    free_blocks(kept->older);
    kept->older = NULL;
    kept->used = 0;
    ASAN_POISON_MEMORY_REGION(kept->bytes, kept->capacity);
}

void arena_release(arena_t *self)
{
    free_blocks(self->newest);
    self->newest = NULL;
}
