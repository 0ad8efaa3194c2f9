/* Looking things up in a list of names, such as the keys of a map. A search that finds nothing gives `count`. */
#pragma once

#include <muster/export.h>
#include <stddef.h>

size_t names_find(const char *const *names, size_t count, const char *name) MUSTER_PREFIXED(names_find);
size_t names_find_any_case(const char *const *names, size_t count, const char *name)
    MUSTER_PREFIXED(names_find_any_case);

/* The first name that repeats an earlier one in any letter case. */
size_t names_find_repeat(const char *const *names, size_t count) MUSTER_PREFIXED(names_find_repeat);
