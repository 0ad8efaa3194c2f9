/* A frame is one MessagePack map: the fields of a record, and the record's name under "frame". Agents, hosts, the
 * control socket, the tap and the journal all speak in frames. */
#pragma once

#include <muster/type.h>

enum {
    PROTOCOL_VERSION = 1,
    FRAME_MAX_BYTES = 4 << 20, /* of what the broker accepts */
};

typedef struct {
    const char *name;
    value_t fields;
} frame_t;

/* Appends `content` as a frame. */
void frame_encode(buffer_t *out, content_t content);

bool frame_decode(arena_t *arena, bytes_t encoded, frame_t *out, problem_t *problem);

bool frame_is(const frame_t *self, const type_t *type);
