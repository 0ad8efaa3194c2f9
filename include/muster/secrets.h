/* Keeps the keys that a process has in its environment out of what it sends. */
#pragma once

#include <muster/export.h>
#include <muster/value.h>

/* A copy of `value` in which each secret within a string, a key or bytes is replaced by "<NAME>". A secret is the value
 * of an environment variable that has 8 bytes or more, and KEY, TOKEN, SECRET or PASSWORD in its name in any letter
 * case. The copy may borrow from `value`. No other thread may change the environment meanwhile. */
MUSTER_API value_t muster_hide_secrets(arena_t *arena, const value_t *value);

/* The same for one text. */
MUSTER_API const char *muster_hide_secrets_in_text(arena_t *arena, const char *text);
