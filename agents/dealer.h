/* The calling end of a connection to the environment. It reconnects by itself, and announces each new connection with
 * an empty frame, to which the environment answers `identify`. */
#pragma once

#include "ontology/frame.h"

typedef struct dealer dealer_t;

/* CURVE keys, 40 characters of Z85 each. */
typedef struct {
    const char *server;
    const char *public;
    const char *secret;
} dealer_keys_t;

/* `keys` is needed for tcp://, and is NULL otherwise. The other end need not be there yet. */
dealer_t *dealer_new(const char *endpoint, const dealer_keys_t *keys, problem_t *problem);

/* Neither waits. What cannot be sent is dropped, since it will be asked for again after the next `identify`. The first
 * then returns false. */
bool dealer_send(dealer_t *self, bytes_t frame);
void dealer_say(dealer_t *self, content_t content);

typedef enum {
    DEALER_FRAME,
    DEALER_QUIET, /* the time is up, a signal came, or `descriptor` is readable */
    DEALER_FAILED,
} dealer_result_t;

/* Waits up to `timeout_ms`, or for ever if that is -1. `descriptor` may be -1. The frame lasts until the next call.
 * A key that the environment turns away is a failure. */
dealer_result_t dealer_receive(dealer_t *self, long timeout_ms, int descriptor, frame_t *out, problem_t *problem);

/* The same, but leaves the frame encoded. */
dealer_result_t dealer_receive_bytes(dealer_t *self, long timeout_ms, int descriptor, bytes_t *out, problem_t *problem);

void dealer_destroy(dealer_t **self);
