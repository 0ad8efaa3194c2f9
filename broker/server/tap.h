/* Copies the traffic to whoever asks. A slow listener misses messages; it never slows the run. */
#pragma once

#include "broker/broker.h"
#include "broker/server/router.h"

enum { TAP_MAX_LISTENERS = 32, TAP_BACKLOG = 1024 };

/* Start from `{.socket = ...}`. */
typedef struct {
    void *socket;
    route_t listeners[TAP_MAX_LISTENERS];
    size_t listener_count;
    buffer_t messages;
    size_t message_count;
    buffer_t losses;
    size_t loss_count;
    double flush_at; /* meaningful while there are messages */
} tap_t;

/* Answers the handshakes that are waiting. */
void tap_serve(tap_t *self, const broker_t *broker);

void tap_add(tap_t *self, int64_t id, bytes_t encoded, value_t lost);
void tap_flush(tap_t *self);

/* Closes the socket too. */
void tap_close(tap_t *self);
