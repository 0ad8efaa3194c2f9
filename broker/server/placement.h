/* Decides where each agent runs, as agents are added, born and removed: in a process, or loaded in the environment.
 * An entry that can no longer be played there moves to processes. None of it affects the run. */
#pragma once

#include "broker/server/processes.h"

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    run_t *run;
    sessions_t *sessions;
    dispatch_t *dispatch;
    processes_t *processes;

    load_result_t *results; /* for each entry that has been placed */
    size_t entry_count;
    size_t population_told; /* to the supervisor */
    int64_t removals;
} placement_t;

/* Places the agents that the run has, and adopts or orders their processes. */
void placement_start(placement_t *self);

/* Places the agents of the entries that have been added. */
void placement_follow_roster(placement_t *self);

/* For the observer's `born`, `removed` and `settling`. */
void placement_note_birth(placement_t *self);
void placement_note_removal(placement_t *self, size_t index);
void placement_settle(placement_t *self);

/* Has the loader answer the loaded agents of the open round. Those that it cannot play are queued for processes. */
void placement_play_loaded(placement_t *self);

/* After a `restart`: a loaded agent whose code has been built again moves to processes, with its entry. */
void placement_follow_restart(placement_t *self, size_t index);

/* False if there is no room for the processes of an `add`. */
bool placement_check_room(const placement_t *self, const event_t *add, problem_t *problem);

void placement_release(placement_t *self);

/* For an agent that has not been removed. It is true also while a debugger has taken it. */
static inline bool placement_is_loaded(const placement_t *self, size_t index)
{
    size_t entry = plan_entry_of(self->broker->plan, index);
    return entry < self->entry_count && self->results[entry] == LOAD_DONE &&
           !plan_own_program(self->broker->plan, index);
}
