/* Finds who is at fault for a failure, and gives up on those that keep failing.
 *
 * A process that hosts several agents fails as a whole. If it had one turn in hand, that agent is charged. If it had
 * several, nobody is, and the rest of the round goes one by one. If it had none, the process itself is, and all of its
 * agents go down with it. */
#pragma once

#include "broker/server/shared.h"

enum {
    BLAME_MAX_STRIKES = 3,  /* crashes, exits, hangs and invalid answers without a completed turn */
    BLAME_MAX_LOSSES = 100, /* the same, for SIGKILL, SIGTERM, SIGINT, SIGHUP and dropped connections */
};

/* Counts a strike against one agent. False when that was one too many. `remedy` is for the notice. */
bool blame_seat(server_t *self, seat_t *seat, const char *failure, const char *remedy);

/* These count a strike or a loss for a process, before it is disconnected. False when it is no longer needed. */
bool blame_house(server_t *self, house_t *house, const char *failure, const char *remedy);
bool blame_loss(server_t *self, house_t *house);

/* The same for a process that has ended by itself. One that the run began with, and that never joined, fails the run at
 * once, since it would only end in the same way again. */
bool blame_exit(server_t *self, house_t *house, const char *failure, bool was_clean);

/* Marks all of its agents down, which is a fault. */
void blame_give_up(server_t *self, house_t *house, const char *failure);
