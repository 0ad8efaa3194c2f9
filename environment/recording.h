/* Shows an engine's run to its watcher, its trace and its replayer. Each function does nothing unless the engine
 * records. */
#pragma once

#include "concepts/trace.h"
#include "environment/engine.h"

/* Its round is the broker's from before the change. */
void recording_add_change(muster_engine_t *self, const trace_change_t *change);

/* Between ticks: writes what has happened since the last call. */
bool recording_flush(muster_engine_t *self, problem_t *problem);

/* A run that has failed keeps the part of the tick that it got through, and its world is not looked at again. */
bool recording_finish(muster_engine_t *self, problem_t *problem);

/* Records the outcome that the broker has just been given for an outside call. */
void recording_add_outcome(muster_engine_t *self, int64_t id, bytes_t outcome);
