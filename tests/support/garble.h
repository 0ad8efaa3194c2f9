/* What a careless or hostile peer might send: mostly what it should, and now and then not quite. */
#pragma once

#include <muster/random.h>
#include <muster/type.h>

/* A value that is likely to fit `type`. Keys may be missing, repeated, unknown or out of order. */
value_t garble_value(random_t *random, arena_t *arena, const type_t *type);

/* Replaces `out` with `value`, some numbers and lengths in a longer form than they need, and at times a byte spoilt. */
void garble_encode(random_t *random, const value_t *value, buffer_t *out);
