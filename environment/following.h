/* Has an engine follow a trace, as a replay or a fork does (see broker/trace/replayer.h). */
#pragma once

#include "environment/stored.h"

/* Gives the plan the `following` of a file that has one, and notes there what the request changes. */
bool following_prepare(muster_engine_t *self, const open_request_t *request, const stored_t *stored,
                       problem_t *problem);

/* Copies it into the engine. */
void following_keep(muster_engine_t *self, const saved_following_t *following);

/* The rest is for the library, since the server has its own replayer. Each does nothing if no trace is followed. */
bool following_begin(muster_engine_t *self, problem_t *problem);

/* Applies the recorded changes whose moment has come. False if the run cannot go on. */
bool following_apply_due(muster_engine_t *self, problem_t *problem);
