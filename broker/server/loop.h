/* The server's main loop: it moves the run on as far as it can, then waits for whatever would let it go further. */
#pragma once

#include "broker/server/shared.h"

/* Returns when the run has ended, has been stopped or has failed. */
void loop_run(server_t *server);
