/* Shows an engine's run to its watcher and to its trace. Each function does nothing unless the engine records. */
#pragma once

#include "environment/engine.h"

/* `round` is the broker's from before the event. */
void recording_add_event(muster_engine_t *self, int64_t round, const event_t *event);

/* Between ticks: writes what has happened since the last call. */
bool recording_flush(muster_engine_t *self, problem_t *problem);

/* A run that has failed keeps the part of the tick that it got through, and its world is not looked at again. */
bool recording_finish(muster_engine_t *self, problem_t *problem);
