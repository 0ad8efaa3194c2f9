/* Many copies of a run, in which some agents are learners. One call steps them all, on all processors, from an array of
 * actions into arrays of observations and rewards. docs/learning.md explains steps and episodes.
 *
 * Use a batch from one thread at a time. After any failure a reset makes the copies usable again. */
#pragma once

#include <muster/engine.h>
#include <muster/learning.h>

enum {
    MUSTER_BATCH_MAX_COPIES = 65536,
    MUSTER_BATCH_MAX_NUMBERS = 1 << 28, /* in one array */
    MUSTER_BATCH_MAX_WAIT = 100000,     /* the ticks after which a step returns although every learner waits */
};

typedef struct muster_batch muster_batch_t;

/* Any member may be left out. */
typedef struct {
    /* Each as in muster_engine_player_t; NULL ends them. Of the agents that match, also newborns, those whose roles can
     * be learnt are the learners. The default is "all". */
    const char *const *learners;
    size_t copies;          /* 0 for 1 */
    int64_t ticks_per_step; /* 0 for the world's own */
    int64_t max_steps;      /* at which an episode is truncated; 0 for never */

    /* Is called after each tick of a copy, on any thread, and may read that copy. False fails the step. */
    bool (*after_tick)(void *context, size_t copy);
    void *context;
} muster_batch_options_t;

/* What is at one place of a copy. */
typedef enum {
    MUSTER_PLACE_EMPTY,
    MUSTER_PLACE_ACTS,  /* the next step reads its action */
    MUSTER_PLACE_WAITS, /* it has no move in the next step */
    MUSTER_PLACE_LEFT,  /* its agent died or went out in the last step; a later newborn may get the place */
} muster_place_t;

/* A learner keeps its place for as long as it lives. Rows are as wide as the widest role needs, and padded with zeros.
 * If newborns need more room, all arrays are replaced by larger ones; the old ones last until the batch is closed. */
typedef struct {
    size_t copies, places, observation_size, choices, action_size;

    float *actions; /* [copies][places][action_size]: the caller's part. A choice is the first number of its row. */

    float *observations; /* [copies][places][observation_size] */
    bool *masks;         /* [copies][places][choices] */
    double *rewards;     /* [copies][places] */
    uint8_t *status;     /* [copies][places], each a muster_place_t */
    bool *terminated;    /* [copies]: the world has finished, or no learner is left */
    bool *truncated;     /* [copies]: it has reached `max_steps` */
    int64_t *arrivals;   /* [copies]: grows whenever a place gets another agent */
} muster_batch_arrays_t;

/* muster_batch_open(scenario, engine_options, options, problem). Either options may be NULL. The scenario is read once.
 * The engine's `players` play the agents that are no learners, its `threads` are shared among the copies, and its `log`
 * is called on any of them. Every copy then needs a reset. */
#define muster_batch_open(...) muster_batch_open_sized(__VA_ARGS__, sizeof(muster_batch_options_t), MUSTER_ENGINE_SIZES)
MUSTER_API muster_batch_t *muster_batch_open_sized(const char *scenario, const muster_engine_options_t *engine_options,
                                                   const muster_batch_options_t *options, problem_t *problem,
                                                   size_t options_size, size_t engine_options_size, size_t world_size,
                                                   const muster_sizes_t *sizes);

/* Ends all episodes and frees their runs, but keeps the arrays. False if a trace could not be completed. */
MUSTER_API bool muster_batch_end(muster_batch_t *self, problem_t *problem);

/* Completes any traces, frees the batch if there is one, and clears the pointer. */
MUSTER_API void muster_batch_close(muster_batch_t **self);

/* From now on the copies take their turns on the caller's thread, as an interpreter may need. */
MUSTER_API void muster_batch_use_one_thread(muster_batch_t *self);

/* Replaces the option, also for the episodes that are under way. */
MUSTER_API void muster_batch_set_max_steps(muster_batch_t *self, int64_t max_steps);

/* The pointer stays the same. Read its members again after each reset and step. */
MUSTER_API const muster_batch_arrays_t *muster_batch_arrays(const muster_batch_t *self);

/* In these two, `which` has a flag for each copy, or is NULL for all. The others are left as they are.
 *
 * Begins episodes, and runs each until a learner has a move. `seeds` has one for each copy. So has `traces`, unless it
 * is NULL: NULL, or the file to which the episode is recorded. */
MUSTER_API bool muster_batch_reset(muster_batch_t *self, const bool *which, const int64_t *seeds,
                                   const char *const *traces, problem_t *problem);

/* Plays the actions for one step, and goes on until a learner has a move or the episode is over. Numbers beyond -1 and
 * 1 are clipped. A bad action, or a copy whose episode is over, changes nothing. A fault fails the step. */
MUSTER_API bool muster_batch_step(muster_batch_t *self, const bool *which, problem_t *problem);

/* The learner at a place. It has no name if the place is empty, and lasts until the next reset or step. Before a copy's
 * first reset, these are the learners that the scenario begins with. */
typedef struct {
    const char *name;
    const char *role;
    learner_spaces_t spaces;
} muster_learner_t;
MUSTER_API muster_learner_t muster_batch_learner(const muster_batch_t *self, size_t copy, size_t place);

/* A copy's run, for its tick, digest, metrics and scene. Before its first reset, it is the scenario at tick 0. */
MUSTER_API const muster_engine_t *muster_batch_engine(const muster_batch_t *self, size_t copy);

/* The scenario with all its defaults, as `muster check --json` has it. It lasts as long as the batch. */
MUSTER_API const value_t *muster_batch_scenario(const muster_batch_t *self);

MUSTER_API int64_t muster_batch_ticks_per_step(const muster_batch_t *self);

/* The world's state for a central critic. The size is 0 if it declares none. */
MUSTER_API size_t muster_batch_state_size(const muster_batch_t *self);
MUSTER_API bool muster_batch_state(muster_batch_t *self, size_t copy, float *out, problem_t *problem);

/* For a reward or an observation of the caller's own: a map in `arena` with the learner's `observation` now, its
 * `reward` for the last tick, and `percepts`, a map of what each of the world's topics would tell it. Nil if the place
 * has no living agent. It changes nothing. */
MUSTER_API bool muster_batch_view(muster_batch_t *self, size_t copy, size_t place, arena_t *arena, value_t *out,
                                  problem_t *problem);
