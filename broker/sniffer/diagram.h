/* Messages as a Mermaid sequence diagram. A zeroed diagram_t is ready. */
#pragma once

#include <muster/message.h>

typedef struct {
    const char **participants;
    size_t count;
    int64_t tick; /* of the last arrow */
    arena_t arena;
} diagram_t;

void diagram_begin(buffer_t *out);

/* `whole` is the message with its notes. */
void diagram_add(diagram_t *self, const message_t *message, const value_t *whole, buffer_t *out);

void diagram_release(diagram_t *self);
