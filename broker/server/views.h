/* What users are shown of the run. Looking changes nothing. Results lie in `arena`, and point into the server. */
#pragma once

#include "broker/core/history.h"
#include "broker/server/call_dispatch.h"
#include "concepts/control.h"

/* The longest lists that a view has. The rest is left out, and `ps` and `status` say how much. */
enum { VIEW_MAX_AGENTS = 10000, VIEW_MAX_ENTITIES = 65536 };

/* A world builds its scene whole. With more agents that would hold up the run for seconds, so `status` has none. */
enum { VIEW_MAX_DRAWN_AGENTS = 200000 };

typedef struct {
    const broker_t *broker;
    const driver_t *driver;
    const link_setup_t *setup;
    const run_t *run;
    const sessions_t *sessions;
    const placement_t *placement;
    history_t *history;
    const call_queue_t *calls;

    const char *endpoint;  /* where other hosts connect, or NULL */
    buffer_t last_metrics; /* these two as the tick under way began */
    int64_t last_messages;
    arena_t arena;
} views_t;

value_t view_processes(const views_t *self, bool with_cpu, arena_t *arena);
value_t view_status(const views_t *self, arena_t *arena);
value_t view_setting(const views_t *self, arena_t *arena);
value_t view_agent(const views_t *self, size_t index, arena_t *arena);
link_progress_t view_progress(const views_t *self, arena_t *arena);

/* The outcome of an `add`. False while one of its agents has neither joined nor gone down. */
bool view_arrival(const views_t *self, const event_t *add, arena_t *arena, control_arrival_t *out);

/* Of the last whole tick, since how far a later one has come depends on the machine's speed. For that, call the second
 * function before each tick. */
link_summary_t view_summary(const views_t *self, arena_t *arena);
void view_keep_last_tick(views_t *self);

/* Whether the run is waiting for this agent: to answer, or, before the run begins, to join. */
bool view_is_awaited(const views_t *self, size_t index);
