/* One copy of a batch: an engine, and the learners that have places in it. */
#pragma once

#include "environment/engine.h"

#include <muster/batch.h>

/* What all copies share. It does not change while they run. */
typedef struct {
    muster_engine_t *original; /* at tick 0; it never steps */
    muster_engine_options_t engine_options;
    muster_sizes_t sizes;
    muster_batch_options_t options;
    const char **names; /* those of `options.learners` that are plain names, sorted, since there may be thousands */
    size_t name_count;
    const char **patterns; /* the others; NULL ends them */
    int64_t ticks_per_step;
    muster_batch_arrays_t arrays;
} task_t;

typedef struct {
    muster_place_t status;
    size_t agent; /* NOBODY once it has been removed, or has left within the reset */
    char name[NAME_MAX_LENGTH + 1];
    char role[NAME_MAX_LENGTH + 1];
    learner_spaces_t spaces;
    double score;
    double tick_reward, step_reward;
} place_t;

/* Set `task` and `copy`, and zero the rest. It must not move afterwards. */
typedef struct {
    muster_role_t role; /* plays the learners; first, so that a turn can find the rest */
    const task_t *task;
    size_t copy;
    muster_engine_t *engine; /* NULL before the first reset, and after one that failed */

    place_t *places;
    size_t place_count, place_capacity;
    int32_t *place_of; /* by agent: its place plus one, -1 if it has none, or 0 if that is yet to be decided */
    size_t agent_capacity;
    int64_t arrivals;

    int64_t steps; /* who has left within the reset, and an end there, are shown only by the first */
    bool is_running, is_terminated, is_truncated;
    bool needs_room;   /* its rows have yet to be written, to larger arrays */
    problem_t problem; /* why the last reset or step has failed, or empty */
} episode_t;

/* Sorts the `count` entries of `options.learners` into `names` and `patterns`. */
void task_sort_learners(task_t *self, arena_t *arena, size_t count);

/* Gives places to the original's learners, and checks that it could play all other agents. */
bool episode_preview(episode_t *self, problem_t *problem);

/* Frees the run, if there is one. False if its trace could not be completed. */
bool episode_end(episode_t *self, problem_t *problem);

/* These two put the cause of a failure in `problem`. `trace` may be NULL. The step reads the task's actions. */
bool episode_reset(episode_t *self, int64_t seed, const char *trace);
bool episode_step(episode_t *self);

/* The episode's engine, or else the original. */
muster_engine_t *episode_engine(const episode_t *self);

void episode_release(episode_t *self);
