/* What a run leaves in its folder: a summary, or else why it failed and its last checkpoint. */
#pragma once

#include "launch/cli/deployment.h"

/* These four are for a deployment that this process has claimed. */

void ending_write_summary(const deployment_t *self, const value_t *summary);
void ending_write_failure(const deployment_t *self, const char *text);

/* Gives the checkpoint a name that no later run touches. Returns how to resume from it, or NULL if there is none. */
const char *ending_keep_checkpoint(const deployment_t *self, arena_t *arena);

/* Removes an earlier run's summary or failure. */
void ending_clear(const deployment_t *self);

/* False when the last run of that name left none. */
bool ending_read_summary(const deployment_t *self, arena_t *arena, value_t *out);

/* Why the last run of that name failed, as words that can follow "the run". NULL if it did not fail. */
const char *ending_read_failure(const deployment_t *self, arena_t *arena);

/* Prints a summary. The exit status is a failure if it has faults. */
int ending_present(call_t *call, const value_t *summary);

/* Whether `call` is a `run --from` of the very file that the last run kept. */
bool ending_is_resumed(const deployment_t *self, call_t *call);
