/* The server's real driver: ZeroMQ sockets, the link to the supervisor, the system's clock and /proc. */
#pragma once

#include "broker/core/broker.h"
#include "broker/link/link.h"
#include "broker/server/loader.h"
#include "concepts/link.h"

/* Runs `broker`, just loaded from the checkpoint, to the end of the run, and tells the supervisor how it went.
 * `extra` is the checkpoint's server part, or NULL. `loader` is NULL unless the run is in process. */
void serve_run(broker_t *broker, const value_t *extra, const link_setup_t *setup, const loader_t *loader, link_t *link);
