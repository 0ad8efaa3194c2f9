/* Reads a running deployment's messages from its tap. Each comes once, even if the environment restarts. */
#pragma once

#include "broker/sniffer/filter.h"
#include "concepts/control.h"
#include "launch/cli/deployment.h"

typedef struct tap_client tap_client_t;

typedef enum {
    TAP_QUIET,
    TAP_ATTACHED,   /* once, before any message: `run` */
    TAP_MESSAGE,    /* `message`, `whole` and `encoded` */
    TAP_MISSED,     /* `count` messages, because the caller was too slow */
    TAP_BREAKPOINT, /* the run is paused at `tick`, for the message whose id is `count` */
    TAP_ENDED,      /* `whole` is the last status, or nil */
    TAP_FAILED,     /* the call has the problem */
} tap_event_kind_t;

/* Valid until the next event, except `run` and `agents`, which last as long as the call. */
typedef struct {
    tap_event_kind_t kind;
    const control_tapped_t *run;
    listing_t agents; /* with those that were added since `run` */
    message_t message;
    value_t whole;
    bytes_t encoded;
    int64_t count;
    int64_t tick; /* the latest that is known */
} tap_event_t;

tap_client_t *tap_client_open(call_t *call, const deployment_t *deployment);

/* Before the first tap_client_next(). `breakpoint` must outlive the client. */
void tap_client_set_breakpoint(tap_client_t *self, const control_breakpoint_t *breakpoint);

/* From now on, messages of these subjects come with nil for their `fields` and their `whole`, unless something went
 * wrong on their way. `subjects` must outlive the client. */
void tap_client_skip_contents(tap_client_t *self, words_t subjects);

/* Waits a tenth of a second at most, and less if `descriptor`, which may be -1, becomes readable. */
tap_event_t tap_client_next(tap_client_t *self, int descriptor);

/* Whether the next event is available without waiting. */
bool tap_client_has_more(const tap_client_t *self);

void tap_client_destroy(tap_client_t **self);
