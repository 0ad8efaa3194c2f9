/* The hosts that connect to the agents' socket, `muster join` and `muster debug`, and which sessions each one runs.
 * Their frames are in broker/link/link.yaml. */
#pragma once

#include "broker/server/processes.h"

enum { HOSTS_MAX = 1024 };

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    sessions_t *sessions;
    dispatch_t *dispatch;
    processes_t *processes;

    host_t *first;
    arena_t arena; /* lasts one frame */
} hosts_t;

/* Takes a `host`, `child`, `output` or `leave` frame. */
bool hosts_take_frame(hosts_t *self, const delivery_t *delivery, const frame_t *frame, problem_t *problem);

/* Removes debuggers that have gone without saying so, and hosts whose agents others have taken. */
void hosts_prune(hosts_t *self);

void hosts_release(hosts_t *self);
