/* The processes of agents that are added to a run. */
#pragma once

#include "broker/server/shared.h"
#include "concepts/control.h"

/* False if the processes of an `add` would use up the file descriptors, on which ZeroMQ aborts. */
bool newcomers_fit(const server_t *self, const event_t *event, problem_t *problem);

/* Seats the agents that have just been added, and starts their processes. */
void newcomers_seat(server_t *self);

/* Whether a process outlived an earlier environment, and belongs to an add that the recovery has yet to reach. */
bool newcomers_is_early(const server_t *self, const char *process);

/* False while an agent of that `add` has neither joined nor gone down. */
bool newcomers_report(const server_t *self, const event_t *event, arena_t *arena, control_arrival_t *out);
