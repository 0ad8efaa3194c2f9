/* A whole message as MessagePack: as the broker passes it on, and as an agent sends it. */
#pragma once

#include <muster/message.h>

/* Appends the one encoding that turns, the tap, traces and snapshots share. `protocol` and `reply_by` are left out
 * for none. Every other key is present, nil for none. */
void message_encode(buffer_t *out, const message_t *self);

/* Messages that go into one buffer. Neighbours often differ only in their id and content, and what lies between those,
 * the heading, is then copied from the one before. A zeroed run is ready. */
typedef struct {
    const message_t *last;
    size_t heading_start, heading_size;
} message_run_t;

void message_encode_next(buffer_t *out, const message_t *self, message_run_t *run);

/* Appends a draft as an agent's outbox has it. The second gives the size of that, without the content. */
void message_encode_outgoing(buffer_t *out, const message_t *draft);
size_t message_outgoing_size(const message_t *draft);

/* Appends an encoded message with the entries of `notes`, a map, after its own. */
void message_annotate(buffer_t *out, bytes_t encoded, const value_t *notes);

/* Whether it has notes, a `protocol` or a `reply_by`. */
bool message_has_further_keys(bytes_t encoded);

/* Reads what message_encode wrote, but leaves `content` unbound. It borrows from `value`. */
bool message_read(const value_t *value, message_t *out, problem_t *problem);
