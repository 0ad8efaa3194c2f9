/* The control socket. A request waits until the run is in a state to take it, is journaled if it changes anything, and
 * is answered once it has taken effect. */
#pragma once

#include "broker/server/shared.h"

enum { CONTROL_MAX_WAITERS = 1024 };

/* Reads the requests that have come. */
void control_serve(server_t *self);

/* Moves every waiting request on as far as it can go. It may begin an errand. */
void control_pump(server_t *self);

/* Answers those that still wait, since the run is over. */
void control_close(server_t *self);
