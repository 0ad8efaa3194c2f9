#pragma once

#include <muster/alloc.h>

/* strdup() that never returns NULL. */
char *alloc_string(const char *text) __attribute__((returns_nonnull));
