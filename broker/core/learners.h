/* Agents that play through the world's <muster/learning.h>. A step begins with an observation, which is posted as the
 * tick before it ends. The learner answers with one action, which then holds until the step is over. */
#pragma once

#include "broker/core/broker.h"

#include <muster/learning.h>

typedef struct learner {
    int64_t ticks_per_step;
    saved_learner_stage_t stage;
    int64_t activated_until; /* the tick after the last in which its place in the order has come; not saved */
    size_t choice;           /* the action that it holds */
    size_t value_count;
    double values[];
} learner_t;

/* False, with the cause, if the role cannot be learnt or its spaces make no sense. */
bool learners_find_spaces(const plan_t *plan, const char *role, learner_spaces_t *out, problem_t *problem);

/* `wanted`, or the world's own number if that is 0. The world must have a learning interface. */
int64_t learners_ticks_per_step(const plan_t *plan, int64_t wanted);

/* A call in which the world only looks. */
world_call_t learners_call_to_look(broker_t *self);

learner_status_t learners_status(broker_t *self, world_call_t *call, size_t agent);

/* Fills in an observation and, if there are choices, a mask. Fails the run for a number that is not finite. */
void learners_observe(broker_t *self, world_call_t *call, size_t agent, learner_spaces_t spaces, float *observation,
                      bool *mask);

/* The observation that the agent has yet to answer, or NULL. */
const learner_observation_t *learners_open_observation(const broker_t *self, size_t agent);

/* Takes a learner's subscription or action. False for any other message. */
bool learners_handle(broker_t *self, world_call_t *call, size_t sender, const message_t *message);

static inline bool learners_holds_action(const broker_t *self, size_t agent)
{
    const broker_agent_t *state = &self->agents[agent];
    return state->learner && !state->down && state->learner->stage == SAVED_LEARNER_STAGE_HOLDING;
}

/* At an agent's place in the tick's order. A learner plays the action that it holds, or else may play one from now. */
void learners_activate(broker_t *self, size_t agent);

/* As a tick ends: ends the steps that are over, and sends the observations for the next. */
void learners_end_tick(broker_t *self);

saved_learner_t learners_save(const learner_t *learner);
bool learners_load(broker_t *self, size_t agent, const saved_learner_t *saved, problem_t *problem);
