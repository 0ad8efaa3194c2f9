/* The frames of several agents, gathered into one `turns` or `answers` frame. A zeroed batch_t is empty and ready. */
#pragma once

#include "ontology/frame.h"

enum { BATCH_MAX_BYTES = 2 * FRAME_MAX_BYTES }; /* of what the broker accepts, so that any one frame fits in a batch */

typedef struct {
    buffer_t places;
    buffer_t frames;
    size_t count;
} batch_t;

void batch_add(batch_t *self, size_t place, bytes_t frame);

/* Replaces `out` with the batch as a frame of `type`, and empties the batch. */
void batch_finish(batch_t *self, const type_t *type, buffer_t *out);

void batch_release(batch_t *self);
