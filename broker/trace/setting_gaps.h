/* Compares the scenarios of two traces as they stand at one tick. A trace has its scenario only as it began, so the
 * settings that were changed since are kept beside it. */
#pragma once

#include "broker/trace/parting.h"

/* A zeroed settings_t is ready to be opened. */
typedef struct {
    value_t scenario;
    value_t changes;      /* the latest, by their dotted paths */
    int64_t round;        /* as the trace began */
    int64_t next_planned; /* no event lies before this tick that has not been passed */
    arena_t arena, changes_arena;
} settings_t;

bool settings_open(settings_t *self, const trace_t *trace, problem_t *problem);

/* Takes the `set` of an event, or those that the scenario has planned for a tick. */
void settings_change(settings_t *self, const value_t *changes);
void settings_pass_tick(settings_t *self, int64_t tick);

/* The first that differs, if any does. It leaves out how the runs were deployed. */
parting_t settings_compare(arena_t *arena, const side_t sides[2], const settings_t both[2]);

void settings_release(settings_t *self);
