/* The agents' socket: who is on each connection, and what each frame from it means. */
#pragma once

#include "broker/server/shared.h"

/* Takes one frame, and says whether there was one. With `patient`, waits a millisecond for it. */
bool sessions_serve(server_t *self, bool patient);
