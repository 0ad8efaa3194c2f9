/* A message as the broker stores and passes it on. */
#pragma once

#include <muster/message.h>

/* Appends the one encoding that mailboxes, the tap and the digest share. Every key is present, nil for none. */
void message_encode(buffer_t *out, const message_t *self);

/* The heading is all that lies between the id and the content. Consecutive messages often share it, so it can be
 * encoded once and passed to message_encode_under(). If `heading` is empty, that encodes the message's own. */
void message_encode_heading(buffer_t *out, const message_t *self);
void message_encode_under(buffer_t *out, const message_t *self, bytes_t heading);

/* Appends an encoded message with the entries of `notes`, a map, after its own. */
void message_annotate(buffer_t *out, bytes_t encoded, const value_t *notes);

bool message_is_annotated(bytes_t encoded);

/* Reads what message_encode wrote, but leaves `content` unbound. It borrows from `value`. */
bool message_read(const value_t *value, message_t *out, problem_t *problem);
