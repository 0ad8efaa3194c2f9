/* Changes from outside: kill, restart, remove, set, send and add, whether a scenario planned them or a command makes
 * them. */
#pragma once

#include "broker/core/broker.h"

/* Checks an event, except for the paths and values of a `set` and the entries of an `add`, which the plan checks. */
bool event_check(const plan_t *plan, arena_t *arena, const event_t *event, problem_t *problem);

/* The agent of a kill, a restart or a removal, and otherwise NULL. */
const char *event_agent(const event_t *event);

/* Whether it must wait for the end of the tick. A kill or a plain restart may come in mid-round, since the round may be
 * waiting for that very agent. */
bool event_needs_rest(const event_t *event);

/* A refused event changes nothing. */
bool event_apply(broker_t *self, const event_t *event, problem_t *problem);

/* The places of the scenario's events, by tick and then as written. A run never changes its events. */
const uint32_t *events_in_order(broker_t *self);

/* Applies the scenario's events for the tick that is about to begin, in the order written. */
void events_apply_due(broker_t *self);

/* Whether an event that was just applied between ticks has left mail that must not wait for the next one. */
bool event_needs_delivery(const broker_t *self, const event_t *event, int64_t messages_before);

/* When something from outside the run took effect. */
typedef struct {
    int64_t tick, round;
    bool in_round;
} event_moment_t;

/* Whether it is time to apply that again. `event` is NULL for anything else. A moment that has passed counts too, which
 * happens only if the run has gone another way. */
bool event_is_due(const broker_t *self, const event_t *event, event_moment_t moment);
