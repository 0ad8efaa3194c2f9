/* Passes what the broker's core does to the modules that need to know. */
#pragma once

#include "broker/server/placement.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const run_t *run;
    mark_t *mark;
    receipts_t *receipts;
    tracing_t *tracing;
    tap_t *tap;
    checkpoint_t *checkpoint;
    const sessions_t *sessions;
    placement_t *placement;

    buffer_t encoded, annotated;
} server_observer_t;

observer_t observer_of(server_observer_t *self);
