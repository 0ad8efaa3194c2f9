/* The outcome of an outside call. It travels, and is journaled and recorded, as an encoded `outcome` frame. */
#pragma once

#include "concepts/core.h"
#include "concepts/wire.h"

#include <muster/message.h>

enum {
    OUTCOME_MAX_BYTES = 1 << 20, /* of an encoded result */
    CALLS_MAX_AT_ONCE = 1024,
};

/* Appends the frame. One that would be too large to send becomes a failure. */
void outcome_encode(buffer_t *out, const wire_outcome_t *outcome);

/* The `call-result` or `call-failure` that tells an agent of it, without an address. Any bytes will do: what cannot be
 * read or stored gives a failure that says why. */
message_t outcome_message(arena_t *arena, const char *key, bytes_t encoded);
