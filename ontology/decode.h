/* codec_decode() at a cursor, for the readers of structs and frames. */
#pragma once

#include "ontology/cursor.h"

/* `depth` counts the lists and maps that are open around the value. */
bool decode_next(arena_t *arena, cursor_t *cursor, int depth, value_t *out, rejection_t *rejection);

static inline bool decode_may_begin(bytes_t encoded, rejection_t *rejection)
{
    return encoded.size > 0 || reject_malformed(rejection, "it is empty");
}

static inline bool decode_may_end(const cursor_t *cursor, rejection_t *rejection)
{
    return cursor_left(cursor) == 0 || reject_trailing_bytes(rejection);
}
