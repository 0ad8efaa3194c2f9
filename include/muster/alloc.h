/* Heap allocation that never returns NULL. Every input has a stated limit, so memory runs out only if the machine is
 * short of it. The process then prints a message and exits, and its supervisor treats that as a crash. */
#pragma once

#include <muster/export.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed room for `count` items. Release it with free(). */
void *alloc_zeroed(size_t count, size_t size) MUSTER_PREFIXED(alloc_zeroed) __attribute__((returns_nonnull));
void *alloc_resize(void *items, size_t count, size_t size) MUSTER_PREFIXED(alloc_resize)
    __attribute__((returns_nonnull));

/* Returns `items`, moved if need be, with room for `needed` of them. Capacity grows geometrically. */
void *alloc_reserve(void *items, size_t *capacity, size_t needed, size_t size) MUSTER_PREFIXED(alloc_reserve);

/* Asks for huge pages, which make a large array much faster to read in random order. Call it before filling the array,
 * and only if most of it will be used. */
void alloc_prefer_huge_pages(void *items, size_t bytes) MUSTER_PREFIXED(alloc_prefer_huge_pages);

_Noreturn void alloc_failed(void) MUSTER_PREFIXED(alloc_failed);
