/* Writes a long list, such as a crowd's entities, column by column, and leaves out the columns that the page already
 * has. Nothing is rounded. docs/viewer-api.md gives the format, and viewer/page/columns.js reads it. */
#pragma once

#include <muster/value.h>

/* `known` has the ids of the columns to leave out, with any separator between them. */
value_t columns_pack(arena_t *arena, const value_t *list, const char *known);
