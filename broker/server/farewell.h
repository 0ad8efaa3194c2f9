/* The end of a run, as its peers see it. A peer's ZeroMQ throws away the frames that it has not yet read when the
 * connection closes, so it is the peers that hang up first. */
#pragma once

#include "broker/server/shared.h"

/* Says `bye` to agents, hosts, listeners and the last control clients, until they have gone or a second has passed. */
void farewell_bid(server_t *self);
