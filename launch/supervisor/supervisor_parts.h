/* What the supervisor's files share. supervisor.c has the loop, environment.c keeps the environment's process
 * running, and frames.c acts on what that process sends. */
#pragma once

#include "broker/core/faults.h"
#include "broker/link/link.h"
#include "launch/supervisor/budgets.h"
#include "launch/supervisor/chaos.h"
#include "launch/supervisor/display.h"
#include "launch/supervisor/growth.h"
#include "launch/supervisor/nodes.h"
#include "launch/supervisor/supervisor.h"

/* How often the loop looks at an environment that is suspended, or has been told to halt. */
#define SUPERVISOR_POLL_S 0.25

typedef struct {
    const supervision_t *supervision;
    arena_t *arena;
    problem_t *problem;
    link_setup_t setup;
    contact_t contact;
    children_t children;
    child_t *environment;
    link_t link;
    display_t display;
    chaos_t chaos;
    nodes_t nodes;
    budgets_t budgets;
    bool is_recovering;
    int ready_pipe;
    bool was_ready;
    int64_t tick; /* at the last readiness */
    int crashes;  /* of the environment, both since `tick` last grew */
    int outside_kills;
    int64_t unplanned_restarts;
    faults_t faults;
    growth_t growth;
    double halt_by; /* HUGE_VAL until the environment is told to halt */
    bool over;
    bool failed;
    link_summary_t *summary;
    uint64_t last_log_shown;
} supervisor_t;

/* Ends the run as a failure, whose cause is in `problem`. */
void supervisor_fail(supervisor_t *self);

/* Shows the user `text`, unless it is empty, and the end of the log of `process`, unless that is NULL. */
void supervisor_tell(supervisor_t *self, const char *text, const char *process);

/* These two may fail the run. */
void supervisor_check_memory(supervisor_t *self, double now);
bool supervisor_can_start(supervisor_t *self, const char *process);

void supervisor_start_environment(supervisor_t *self);

/* After its process has ended in mid-run: starts another, or fails the run if that has happened too often. */
void supervisor_replace_environment(supervisor_t *self);

/* Tells it to halt if it should, fails the run if that takes too long, and ends a process that stays suspended. */
void supervisor_check_environment(supervisor_t *self, double now, double polled_at, bool should_halt);

/* Tells the environment that an agent's process has started or ended. */
void supervisor_report_child(supervisor_t *self, const child_t *child);

/* Acts on every frame that has come. */
void supervisor_serve_link(supervisor_t *self);

/* What agents on nodes wrote last comes after the summary, while the environment waits for them to hang up. */
void supervisor_keep_last_output(supervisor_t *self);
