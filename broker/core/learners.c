#include "broker/core/learners.h"

#include "broker/core/calls.h"
#include "broker/core/post.h"
#include "common/random_stem.h"

#include <muster/alloc.h>
#include <stdlib.h>

bool learners_find_spaces(const plan_t *plan, const char *role, learner_spaces_t *out, problem_t *problem)
{
    const world_learning_t *learning = plan->stage->learning;
    *out = (learner_spaces_t){0};
    if (!learning) {
        return problem_set(problem, "this world declares no learning interface");
    }
    if (!learning->spaces(plan->world, role, out)) {
        return problem_set(problem, "this world has no learning interface for the role \"%s\"", role);
    }
    if (out->observation_size < 1 || (out->choices > 0) == (out->action_size > 0) || !(out->bound >= 0)) {
        return problem_set(problem,
                           "the spaces of the role \"%s\" need an observation, either choices or an action size, and "
                           "no bound below 0",
                           role);
    }
    return (out->observation_size <= LEARNING_MAX_SIZE && out->choices + out->action_size <= LEARNING_MAX_SIZE) ||
           problem_set(problem, "an observation or an action of the role \"%s\" has more than %d numbers", role,
                       LEARNING_MAX_SIZE);
}

static bool find_own_spaces(const broker_t *self, size_t agent, learner_spaces_t *out, problem_t *problem)
{
    return plan_world_knows(self->plan, agent)
               ? learners_find_spaces(self->plan, self->plan->roster.actors[agent].entry->role, out, problem)
               : problem_set(problem, "this world deals only with the agents that it began with");
}

static void refuse_post(void *self, const message_t *message)
{
    (void)message;
    broker_fail(self, "of the learning interface, only act() can send");
}

world_call_t learners_call_to_look(broker_t *self)
{
    world_call_t call = call_from_stem(self, self->sense_stem, self->tick, -1);
    call.post = refuse_post;
    call.spawn = NULL;
    call.remove = NULL;
    return call;
}

learner_status_t learners_status(broker_t *self, world_call_t *call, size_t agent)
{
    const plan_t *plan = self->plan;
    if (plan->roster.actors[agent].is_removed) {
        return LEARNER_IS_OUT;
    }
    const world_learning_t *learning = plan->stage->learning;
    learner_status_t status = learning->status ? learning->status(plan->world, call, agent) : LEARNER_ACTS;
    return status == LEARNER_ACTS && self->agents[agent].down ? LEARNER_WAITS : status;
}

static void fill_mask(broker_t *self, world_call_t *call, size_t agent, size_t choices, bool *mask)
{
    const plan_t *plan = self->plan;
    memset(mask, true, choices);
    if (plan->stage->learning->mask) {
        plan->stage->learning->mask(plan->world, call, agent, mask);
        if (!memchr(mask, true, choices)) {
            broker_fail(self, "the mask of %s allows nothing; allow a choice that does nothing",
                        broker_name(self, agent));
        }
    }
}

void learners_observe(broker_t *self, world_call_t *call, size_t agent, learner_spaces_t spaces, float *observation,
                      bool *mask)
{
    memset(observation, 0, spaces.observation_size * sizeof *observation);
    self->plan->stage->learning->observe(self->plan->world, call, agent, observation);
    float bound = spaces.bound > 0 ? spaces.bound : INFINITY;
    for (size_t i = 0; i < spaces.observation_size; i++) {
        float number = observation[i] > bound ? bound : observation[i] < -bound ? -bound : observation[i];
        if (!isfinite(number)) {
            broker_fail(self, "number %zu of the observation of %s is %g", i, broker_name(self, agent), number);
            number = 0;
        }
        observation[i] = number + 0.0F; /* a message has no negative zero */
    }
    if (spaces.choices > 0) {
        fill_mask(self, call, agent, spaces.choices, mask);
    }
}

const learner_observation_t *learners_open_observation(const broker_t *self, size_t agent)
{
    const broker_agent_t *state = &self->agents[agent];
    bool is_asked = state->learner && state->learner->stage == SAVED_LEARNER_STAGE_ASKED;
    for (size_t i = is_asked ? state->mailbox.count : 0; i-- > 0;) {
        const envelope_t *envelope = state->mailbox.items[i];
        if (envelope->perishable && envelope->message.content.type == LEARNER_OBSERVATION_TYPE) {
            return envelope->message.content.data;
        }
    }
    return NULL;
}

int64_t learners_ticks_per_step(const plan_t *plan, int64_t wanted)
{
    int64_t own = plan->stage->learning->ticks_per_step;
    return wanted > 0 ? wanted : own > 0 ? own : 1;
}

static learner_t *add_learner(broker_t *self, size_t agent, int64_t ticks_per_step, size_t value_count)
{
    broker_drop_learner(self, agent);
    learner_t *learner = alloc_zeroed(1, sizeof *learner + value_count * sizeof *learner->values);
    *learner = (learner_t){ticks_per_step, SAVED_LEARNER_STAGE_IDLE, .value_count = value_count};
    self->learner_count++;
    return self->agents[agent].learner = learner;
}

static void change_subscription(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const learner_subscription_t *wish = as_learner_subscription(message);
    learner_spaces_t spaces;
    problem_t problem;
    if (!find_own_spaces(self, sender, &spaces, &problem)) {
        world_refuse(call, message, "%s", problem.text);
        return;
    }
    if (message->performative == MUSTER_SUBSCRIBE) {
        int64_t wanted = wish->has_ticks_per_step ? wish->ticks_per_step : 0;
        add_learner(self, sender, learners_ticks_per_step(self->plan, wanted), spaces.action_size);
    } else {
        broker_drop_learner(self, sender);
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
}

static bool check_action(const broker_t *self, size_t agent, const learner_action_t *action, problem_t *problem)
{
    learner_spaces_t spaces;
    if (!find_own_spaces(self, agent, &spaces, problem)) {
        return false;
    }
    if (spaces.choices > 0) {
        return (action->has_choice && (size_t)action->choice < spaces.choices && action->values.count == 0) ||
               problem_set(problem, "an action is a choice from 0 to %zu", spaces.choices - 1);
    }
    return (!action->has_choice && action->values.count == spaces.action_size) ||
           problem_set(problem, "an action has %zu values, and no choice", spaces.action_size);
}

static void hold(broker_t *self, size_t agent, const learner_action_t *action)
{
    learner_t *learner = self->agents[agent].learner;
    if (learner->value_count != action->values.count) {
        learner = add_learner(self, agent, learner->ticks_per_step, action->values.count);
    }
    learner->stage = SAVED_LEARNER_STAGE_HOLDING;
    learner->choice = (size_t)action->choice;
    for (size_t i = 0; i < learner->value_count; i++) {
        learner->values[i] = action->values.items[i];
    }
}

static learner_action_t held_action(const learner_t *learner)
{
    return (learner_action_t){.has_choice = learner->value_count == 0,
                              .choice = (int64_t)learner->choice,
                              .values = {(double *)learner->values, learner->value_count}};
}

static void act(broker_t *self, world_call_t *call, size_t agent)
{
    const learner_t *learner = self->agents[agent].learner;
    if (learners_status(self, call, agent) == LEARNER_ACTS) {
        self->plan->stage->learning->act(self->plan->world, call, agent,
                                         (learner_move_t){learner->choice, learner->values});
    }
}

/* An action that comes between two ticks, or in a turn that mail has brought forward, waits for the learner's place in
 * the order. So no tick has two. */
static void take_action(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const learner_t *learner = self->agents[sender].learner;
    problem_t problem;
    if (!learner || learner->stage != SAVED_LEARNER_STAGE_ASKED) {
        world_refuse(call, message, "a learner has one action for each observation");
    } else if (!check_action(self, sender, as_learner_action(message), &problem)) {
        world_refuse(call, message, "%s", problem.text);
    } else {
        bool is_activated = learner->activated_until > self->tick;
        hold(self, sender, as_learner_action(message));
        if (is_activated) {
            act(self, call, sender);
        }
    }
}

bool learners_handle(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    bool is_action = as_learner_action(message) != NULL;
    if (!is_action && (!as_learner_subscription(message) || message->performative == MUSTER_AGREE)) {
        return false;
    }
    if (sender == NOBODY) {
        world_refuse(call, message, "only an agent can be a learner");
    } else if (!self->plan->roster.actors[sender].is_removed) {
        (is_action ? take_action : change_subscription)(self, call, sender, message);
    }
    return true;
}

void learners_activate(broker_t *self, size_t agent)
{
    if (self->agents[agent].learner) {
        self->agents[agent].learner->activated_until = self->tick + 1;
    }
    if (!learners_holds_action(self, agent)) {
        return;
    }
    learner_action_t action = held_action(self->agents[agent].learner);
    problem_t problem;
    if (check_action(self, agent, &action, &problem)) { /* a setting may have changed the spaces */
        world_call_t call = call_from_stem(self, self->handle_stem, self->tick, (int64_t)agent + 1);
        act(self, &call, agent);
    }
}

static void send_observation(broker_t *self, world_call_t *call, size_t agent)
{
    learner_spaces_t spaces;
    problem_t problem;
    if (!find_own_spaces(self, agent, &spaces, &problem)) {
        broker_fail(self, "%s", problem.text);
        return;
    }
    size_t size = spaces.observation_size;
    double *values = arena_array(call->scratch, 1, size * (sizeof(double) + sizeof(float)) + spaces.choices);
    float *numbers = (float *)(values + size);
    learner_observation_t observation = {{values, size}, {(bool *)(numbers + size), spaces.choices}};
    learners_observe(self, call, agent, spaces, numbers, observation.mask.items);
    for (size_t i = 0; i < size; i++) {
        values[i] = numbers[i];
    }
    message_t message = {.performative = MUSTER_INFORM,
                         .receiver = broker_name(self, agent),
                         .content = learner_observation_content(&observation)};
    post_percept(self, agent, post_draft_of_environment(NULL, &message));
    self->agents[agent].learner->stage = SAVED_LEARNER_STAGE_ASKED;
}

/* Steps are counted from the run's first tick, so a newborn falls in with the others. */
void learners_end_tick(broker_t *self)
{
    if (self->learner_count == 0) {
        return;
    }
    world_call_t call = learners_call_to_look(self);
    for (size_t i = 0; i < self->agent_count && !self->failure.text[0]; i++) {
        learner_t *learner = self->agents[i].learner;
        if (learner && (learner->ticks_per_step == 1 || self->tick % learner->ticks_per_step == 0)) {
            learner->stage = SAVED_LEARNER_STAGE_IDLE;
            arena_reset(&self->scratch);
            if (learners_status(self, &call, i) == LEARNER_ACTS) {
                send_observation(self, &call, i);
            }
        }
    }
}

saved_learner_t learners_save(const learner_t *learner)
{
    bool holds = learner->stage == SAVED_LEARNER_STAGE_HOLDING;
    return (saved_learner_t){learner->ticks_per_step,
                             learner->stage,
                             holds ? (int64_t)learner->choice : 0,
                             {(double *)learner->values, holds ? learner->value_count : 0}};
}

bool learners_load(broker_t *self, size_t agent, const saved_learner_t *saved, problem_t *problem)
{
    if (!self->plan->stage->learning || !plan_world_knows(self->plan, agent)) {
        return problem_set(problem, "it is a learner, and this world has no learning interface for it");
    }
    add_learner(self, agent, saved->ticks_per_step, 0);
    hold(self, agent,
         &(learner_action_t){.choice = saved->choice, .values = {saved->values.items, saved->values.count}});
    self->agents[agent].learner->stage = saved->stage;
    return true;
}
