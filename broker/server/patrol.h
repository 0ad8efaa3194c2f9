/* Deals with the processes that keep the run waiting. One that is merely slow is waited for, since going on without
 * it would make the result depend on the machine's load. Only a deadline of the user's overrides that. */
#pragma once

#include "broker/server/shared.h"

void patrol_all(server_t *self, double now);

/* Takes time in which this process did not run, as under Ctrl-Z, off every wait. */
void patrol_forgive(server_t *self, double seconds, double now);

/* Whether the run has waited long for the house. */
bool patrol_is_slow(const server_t *self, const house_t *house, double now);
