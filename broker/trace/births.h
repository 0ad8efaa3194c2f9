/* Follows a trace from a keyframe on, to tell how the living agents differ from those that its entries list. A zeroed
 * births_t is ready. */
#pragma once

#include "broker/trace/reader.h"

typedef struct {
    buffer_t born, removed; /* of names, since the keyframe and with those that it lists */
    arena_t arena;
} births_t;

/* Call both for each tick that is read, in this order. Between them, the agents are those of the tick's scene. */
void births_begin_tick(births_t *self, const trace_t *trace, const trace_record_t *record);
void births_end_tick(births_t *self, const trace_t *trace, const trace_record_t *record);

/* Two lists of names: the spawned agents that are alive, and the other agents that have been removed. */
void births_describe(births_t *self, const trace_t *trace, arena_t *arena, value_t *spawned, value_t *removed);

void births_release(births_t *self);
