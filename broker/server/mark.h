/* The mark says how far the run has come, and by which steps, so that a recovery knows where to stop and notices if it
 * goes another way. It is a mapped file: writing it costs a few stores, and it survives the process. */
#pragma once

#include "broker/core/broker.h"

typedef struct {
    int64_t tick;
    int64_t listeners; /* on the tap; a recovery gives them a moment to reconnect */
    bool has_begun;
    int64_t steps;      /* that a recovery must repeat */
    int64_t most_steps; /* ever taken, which tells which ones the ring has overwritten */
    int64_t call_steps; /* taken when an outside call was last started */
    uint32_t history[]; /* a ring: the run's hash after each turn, and after each move of the environment */
} mark_file_t;

typedef struct {
    broker_t *broker;
    size_t history_length;

    mark_file_t *file;
    int64_t steps;     /* taken so far, counted from the start of the run */
    bool missed_steps; /* some could not be compared, since the ring had overwritten them */
} mark_t;

bool mark_open(mark_t *self, const char *path, problem_t *problem);
void mark_close(mark_t *self);

/* Call it when an agent's turn has been applied, or with NOBODY when the environment has moved. A step that an earlier
 * environment took is compared, and the first that differs is a fault. */
void mark_step(mark_t *self, size_t agent);

/* Call it when a tick has ended. */
void mark_tick(mark_t *self);
