/* Writes values as JSON. */
#pragma once

#include <muster/export.h>
#include <muster/value.h>

/* Appends one line of ASCII, without its line end. Reals read back exactly; bytes become a hexadecimal string. */
void json_write(buffer_t *out, const value_t *value) MUSTER_PREFIXED(json_write);
