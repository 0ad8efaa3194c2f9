#pragma once

#include <muster/alloc.h>

/* strdup() that never returns NULL. */
char *alloc_string(const char *text) __attribute__((returns_nonnull));

/* As alloc_reserve(), and the items that it adds are zero. */
void *alloc_reserve_zeroed(void *items, size_t *capacity, size_t needed, size_t size);
