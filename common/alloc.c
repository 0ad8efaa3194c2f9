#include "common/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void alloc_failed(void)
{
    fputs("muster: out of memory\n", stderr);
    _Exit(1);
}

static void *checked(void *memory)
{
    if (!memory) {
        alloc_failed();
    }
    return memory;
}

void *alloc_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *items, size_t count, size_t size)
{
    return checked(reallocarray(items, count ? count : 1, size ? size : 1));
}

char *alloc_string(const char *text)
{
    return checked(strdup(text));
}

void *alloc_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity) {
        return items;
    }
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = needed > doubled ? needed : doubled;
    return alloc_resize(items, *capacity, size);
}

void *alloc_reserve_zeroed(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t before = *capacity;
    char *grown = alloc_reserve(items, capacity, needed, size);
    if (*capacity > before) {
        memset(grown + before * size, 0, (*capacity - before) * size);
    }
    return grown;
}

void alloc_prefer_huge_pages(void *items, size_t bytes)
{
    const size_t page = (size_t)2 << 20;
    size_t skipped = -(uintptr_t)items % page;
    if (bytes >= skipped + page) {
        madvise((char *)items + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
    }
}
