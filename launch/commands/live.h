/* The viewer's API over a running deployment; docs/viewer-api.md lists the routes. */
#pragma once

#include "launch/cli/client.h"
#include "launch/cli/tap_client.h"
#include "viewer/past.h"

typedef struct {
    client_t client;
    tap_client_t *tap;
    recent_t recent;
    trace_t *recording; /* open once a page has asked about the past */
    value_t setting;    /* nil until the environment has sent it */
    value_t status;     /* the latest, with the processes */
    arena_t status_arena;
    arena_t next_arena; /* for the status that is on its way */
    arena_t setting_arena;
    double asked_at; /* when a page last asked for the status; 0 once it knows that the run has ended */
    bool was_visited;
    bool ended;
    bool failed;
} live_t;

/* Close it even if this fails. `self` starts zeroed. */
bool live_open(live_t *self, call_t *call, const deployment_t *deployment);

/* Takes the traffic that has come, waiting a little for it unless `descriptor` is readable. False on failure. */
bool live_listen(live_t *self, int descriptor);

/* `context` is a live_t. */
site_api_t live_api;

void live_close(live_t *self);
