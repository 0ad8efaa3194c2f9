/* What a world declares so that learners can play its roles: for each, an observation, an action, a mask and a reward.
 * It is the `learning` of the table in stage.h, and docs/learning-worlds.md has an example.
 *
 * A learner is an ordinary agent. The environment sends it observations as messages, and hands its answers to act(). So
 * a policy needs none of the world's code, and plays the same in training as in a process of its own. */
#pragma once

#include <muster/stage.h>

enum { LEARNING_MAX_SIZE = 65536 }; /* of an observation, a mask, an action or a state */

/* A role has either `choices` or an `action_size`. */
typedef struct {
    size_t observation_size;
    float bound;        /* the numbers of an observation are clipped to plus or minus this; 0 for no bound */
    size_t choices;     /* an action is a whole number below this, */
    size_t action_size; /* or so many numbers from -1 to 1 */
} learner_spaces_t;

/* It fits the role's spaces. It may be one that the mask forbids. */
typedef struct {
    size_t choice;
    const double *values;
} learner_move_t;

typedef enum {
    LEARNER_ACTS,
    LEARNER_WAITS,  /* it has no move now, and is sent no observation */
    LEARNER_IS_OUT, /* for good; so is an agent that has been removed */
} learner_status_t;

/* Only act() may change the world, send, or draw random numbers. Any of them may call world_fail(). */
typedef struct world_learning {
    /* False for a role that cannot be learnt. The answer should depend only on the settings. */
    bool (*spaces)(world_const_self_t *self, const char *role, learner_spaces_t *out);

    /* Fills in zeroed numbers, when a tick has ended. It is also asked about an agent that waits or is out. */
    void (*observe)(world_const_self_t *self, world_call_t *call, size_t agent, float *out);

    /* Optional. Clears the choices that make no sense now; all start out allowed. At least one must remain. */
    void (*mask)(world_const_self_t *self, world_call_t *call, size_t agent, bool *allowed);

    /* Does what handle() would do for the agent's own requests. It is called once in each tick of a step, while the
     * agent's status is LEARNER_ACTS. */
    void (*act)(world_self_t *self, world_call_t *call, size_t agent, learner_move_t move);

    /* A world needs one of these two, or both. A step earns the reward() of each of its ticks, and the rise in score().
     * An agent that has been removed is asked a last time as that tick ends. */
    double (*reward)(world_const_self_t *self, world_call_t *call, size_t agent);
    double (*score)(world_const_self_t *self, world_call_t *call, size_t agent);

    /* Optional. Without it every agent that is up acts. */
    learner_status_t (*status)(world_const_self_t *self, world_call_t *call, size_t agent);

    /* Optional, both or neither. The whole world as numbers, for a central critic. `out` starts out zeroed. */
    size_t (*state_size)(world_const_self_t *self);
    void (*state)(world_const_self_t *self, world_call_t *call, float *out);

    int64_t ticks_per_step; /* the default; 0 means 1 */
} world_learning_t;
