/* Shows an engine's run to its watcher and to its trace. Each function does nothing unless the engine records. */
#pragma once

#include "environment/engine.h"

/* `round` is the broker's from before the event. */
void recording_add_event(muster_engine_t *self, int64_t round, const event_t *event);

/* Between ticks: writes what has happened since the last call. */
bool recording_flush(muster_engine_t *self, problem_t *problem);

/* Completes the trace as far as it can. */
void recording_abandon(muster_engine_t *self);

/* Records the outcome that the broker has just been given for an outside call. */
void recording_add_outcome(muster_engine_t *self, int64_t id, bytes_t outcome);
