/* JSON, to and from values. */
#pragma once

#include <muster/export.h>
#include <muster/value.h>

bool json_read(arena_t *arena, const char *text, value_t *out, problem_t *problem) MUSTER_PREFIXED(json_read);

/* Appends one line of ASCII, without its line end. Reals read back exactly; bytes become a hexadecimal string. */
void json_write(buffer_t *out, const value_t *value) MUSTER_PREFIXED(json_write);
