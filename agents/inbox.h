/* Reads a `turn` frame, and its mail in the same pass. */
#pragma once

#include "concepts/wire.h"

#include <muster/agent.h>

typedef struct {
    message_t *messages;
    size_t count;
} inbox_t;

/* The mail goes to `inbox`, and not into the turn. A content that a handler wants goes straight into its struct, and
 * any other into `fields`. The turn borrows from `frame`. NULL on failure. */
const wire_turn_t *inbox_read_turn(arena_t *arena, const muster_role_t *role, bytes_t frame, inbox_t *inbox,
                                   problem_t *problem);

/* NULL if the role has none for this message. */
const muster_handler_t *inbox_find_handler(const muster_role_t *role, const message_t *message);
