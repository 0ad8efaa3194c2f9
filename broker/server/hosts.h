/* The processes that start agents: the supervisor, `muster join` and `muster debug`. See broker/link/link.yaml. */
#pragma once

#include "broker/server/shared.h"

enum { HOSTS_MAX = 1024 };

/* Takes what the supervisor has sent. */
void hosts_serve_supervisor(server_t *self);

bool hosts_frame_is_theirs(const frame_t *frame);

/* Takes a frame from a host on the agents' socket. */
bool hosts_take_frame(server_t *self, const route_t *route, const link_grant_t *grant, const frame_t *frame,
                      problem_t *problem);

/* Dismisses borrowers that have gone without saying so, and hosts whose agents others have taken. */
void hosts_patrol(server_t *self);

void hosts_close(server_t *self);
