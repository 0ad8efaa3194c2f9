/* A whole deployment in one thread: the real server, broker core and agent runtime, with a fake clock, network and
 * supervisor. The same seed always gives the same order of events. */
#pragma once

#include "client.h"
#include "environment.h"

enum { DEPLOYMENT_CLIENT_COUNT = 3 };

typedef struct {
    timeline_t time;
    network_t network;
    disk_t disk;
    supervisor_t supervisor;
    environment_t environment;
    client_t clients[DEPLOYMENT_CLIENT_COUNT];
    bool is_waiting; /* the clock has just jumped ahead, since nobody had anything to do */
} deployment_t;

/* Starts from a snapshot of `broker`. What `setup` leaves at zero takes the default of `muster run`. Any `checkpoint`
 * stands for a file on the fake disk. */
deployment_t *deployment_new(const broker_t *broker, link_setup_t setup, timeline_t time);
void deployment_destroy(deployment_t **self);

/* Moves the clock to the next event, and lets one process act. False if no event will ever come. */
bool deployment_step(deployment_t *self);
