/* Checkpoints, and the way back from one to where the run had been. */
#pragma once

#include "broker/server/shared.h"

/* Opens the mark and the journal, and takes up the checkpoint's server part, which may be NULL. */
bool recovery_open(server_t *self, const value_t *extra, problem_t *problem);

/* Call it when an agent's turn has been applied, or with NOBODY when the environment has moved. A step that an earlier
 * environment took is compared, and the first that differs is a fault. */
void recovery_mark_step(server_t *self, size_t agent);

/* Call it when a tick has ended. */
void recovery_mark_tick(server_t *self);

/* Call it before a new command is journaled: from here the run may rightly go another way than it did before. */
void recovery_mark_change(server_t *self);

/* Ends the recovery if the run has caught up, and says whether it just did. */
bool recovery_catch_up(server_t *self);

/* At rest: writes a checkpoint if one is due. A failure is reported, and the run goes on with the earlier one. */
void recovery_checkpoint(server_t *self, double now);

void recovery_close(server_t *self);
