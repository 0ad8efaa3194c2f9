/* A listening ZeroMQ ROUTER socket. Sending never waits for a peer. */
#pragma once

#include "broker/server/transport.h"

#include <zmq.h>

/* `backlog` is how many frames may wait for one peer. NULL on failure. */
void *router_open(void *context, const char *endpoint, int backlog, problem_t *problem);

bool router_set(void *socket, int option, int value);

/* With `waits`, waits a few milliseconds for a frame. After true, `out` points into `body`, which the caller closes. */
bool router_receive(void *socket, bool waits, delivery_t *out, zmq_msg_t *body);

send_result_t router_send(void *socket, const route_t *route, bytes_t frame);
