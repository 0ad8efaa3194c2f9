/* The undisturbed run: the broker core and the agent runtime alone, with no server between them. */
#pragma once

#include "../fake/chatter.h"

/* A command's event, or else the outcome of an outside call, and the moment at which it is to be applied. */
typedef struct {
    const event_t *event;
    int64_t tick;
    int64_t round;
    bool in_round;
    int64_t outcome_of;

    /* What came of it. */
    bool was_refused;
    size_t reply_count; /* to a `send`, before the run came to rest again */
} change_t;

/* A snapshot that the run must pass through. */
typedef struct {
    int64_t tick;
    bytes_t saved;
    bool was_met;
} milestone_t;

typedef struct {
    int64_t ticks;
    change_t *changes; /* in the order in which they are applied */
    size_t change_count;
    milestone_t *milestones;
    size_t milestone_count;
    uint64_t *digests; /* room for the digest at each tick from 0 to `ticks` */
} reference_t;

/* Runs `broker` from tick 0, and fills in the results. False if the moment of a change never came. */
bool reference_run(const reference_t *self, broker_t *broker, problem_t *problem);
