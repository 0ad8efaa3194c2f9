/* Copies the traffic to sniffers and viewers. A slow listener misses messages; it never slows the run. */
#pragma once

#include "broker/core/broker.h"
#include "broker/server/transport.h"
#include "broker/sniffer/filter.h"

enum { TAP_MAX_LISTENERS = 32 };

typedef struct {
    route_t route;
    bool armed; /* it wants the run paused at the first message that passes `filter` */
    bool skips_routine;
    filter_t filter;
    int64_t hit;       /* the id of that message */
    bool has_paused;   /* the run, for that hit */
    int64_t paused_at; /* the tick */
    arena_t arena;
} listener_t;

typedef struct {
    const broker_t *broker;
    const driver_t *driver;

    listener_t listeners[TAP_MAX_LISTENERS];
    size_t listener_count;
    buffer_t messages;
    size_t message_count;
    double flush_at; /* meaningful while there are messages */
    bool has_hit;
    arena_t agents_arena;
    listing_t agents; /* for the breakpoints */
} tap_t;

/* Takes a listener's `tap` frame. */
void tap_receive(tap_t *self, const delivery_t *delivery);

void tap_add(tap_t *self, bytes_t annotated);
void tap_flush(tap_t *self);

/* Call it when agents have been added, since the listeners' filters need their roles and teams. */
void tap_tell_added(tap_t *self);

void tap_try_breakpoints(tap_t *self, const message_t *message);

/* Whether a listener that is still there has had its breakpoint hit. */
bool tap_wants_pause(tap_t *self);

/* Tells those listeners that the run is now paused. */
void tap_tell_paused(tap_t *self, int64_t tick);

/* Flushes, and sends the run's last `status`. */
void tap_tell_end(tap_t *self, value_t status);

void tap_release(tap_t *self);
