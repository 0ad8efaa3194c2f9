#include "broker/core/percepts.h"

#include "broker/core/calls.h"
#include "broker/core/post.h"
#include "common/alloc.h"
#include "common/parallel.h"

#include <stdlib.h>

/* One thread's share of the sensing. */
typedef struct {
    broker_t *broker;
    pool_t *pool;
    arena_t arena;
    size_t agent;
    size_t failed_agent; /* the first for which the world has failed */
    char *failure;
    char padding[64]; /* keeps two threads off one cache line */
} sensor_t;

static void fail_sensor(void *context, const char *cause)
{
    sensor_t *self = context;
    if (!self->failure) {
        self->failed_agent = self->agent;
        self->failure = alloc_string(cause);
    }
}

static void refuse_post(void *self, const message_t *message)
{
    (void)message;
    fail_sensor(self, "sense() cannot send, since the world has \"senses_in_parallel\"");
}

/* Each topic of each agent has random numbers of its own. */
static world_call_t call_to_sense(broker_t *self, size_t index, const type_t *topic)
{
    int64_t place = 0;
    while (self->plan->stage->topics[place] != topic) {
        place++;
    }
    world_call_t call = call_from_stem(self, self->sense_stem, self->tick, place << 32 | (int64_t)index);
    call.spawn = NULL;
    call.remove = NULL;
    return call;
}

/* NULL if the agent has no such percept now. `sensor` is NULL unless the world senses in parallel. */
static envelope_t *sense(broker_t *self, sensor_t *sensor, size_t index, broker_subscription_t *subscription)
{
    if (subscription->next > self->tick) {
        return NULL;
    }
    subscription->next = self->tick + subscription->every;
    world_call_t call = call_to_sense(self, index, subscription->topic);
    if (sensor) {
        sensor->agent = index;
        arena_reset(call.scratch = &sensor->arena);
        call.context = sensor;
        call.post = refuse_post;
        call.fail = fail_sensor;
    }
    message_t message = {.performative = MUSTER_INFORM, .receiver = broker_name(self, index)};
    message.content = self->plan->stage->sense(self->plan->world, &call, index, subscription->topic);
    return message.content.type ? post_draft_of_environment(sensor ? sensor->pool : NULL, &message) : NULL;
}

bool percepts_are_due(broker_t *self, size_t index)
{
    const broker_agent_t *agent = &self->agents[index];
    int64_t soonest = INT64_MAX;
    for (size_t i = 0; !agent->down && i < agent->subscription_count; i++) {
        soonest = agent->subscriptions[i].next < soonest ? agent->subscriptions[i].next : soonest;
    }
    timers_note(&self->percepts, index, soonest);
    return soonest <= self->tick;
}

void percepts_send(broker_t *self, size_t index)
{
    const broker_agent_t *agent = &self->agents[index];
    for (size_t i = 0; !agent->down && i < agent->subscription_count; i++) {
        envelope_t *percept = sense(self, NULL, index, &agent->subscriptions[i]);
        if (percept) {
            post_percept(self, index, percept);
        }
    }
    percepts_are_due(self, index);
}

/* No round is open, so an agent's percepts can wait where its answer would. */
static void sense_some(void *context, size_t number, size_t first, size_t end)
{
    sensor_t *sensor = (sensor_t *)context + number;
    broker_t *self = sensor->broker;
    for (size_t i = first; i < end; i++) {
        broker_agent_t *agent = &self->agents[self->due.items[i]];
        envelope_t **last = &agent->answer.drafts;
        agent->answer.wake = INT64_MAX;
        for (size_t j = 0; !agent->down && j < agent->subscription_count; j++) {
            *last = sense(self, sensor, self->due.items[i], &agent->subscriptions[j]);
            last = *last ? &(*last)->next : last;
            int64_t next = agent->subscriptions[j].next;
            agent->answer.wake = next < agent->answer.wake ? next : agent->answer.wake;
        }
    }
}

static void sense_in_parallel(broker_t *self)
{
    size_t threads = broker_threads_for(self, self->due.count);
    broker_reserve_pools(self, threads);
    sensor_t sensors[PARALLEL_MAX_THREADS];
    for (size_t i = 0; i < threads; i++) {
        sensors[i] = (sensor_t){.broker = self, .pool = &self->pools[i], .failed_agent = NOBODY};
    }
    parallel_for(&self->backoff, threads, self->due.count, sense_some, sensors);
    const sensor_t *failed = sensors;
    for (size_t i = 0; i < threads; i++) {
        failed = sensors[i].failed_agent < failed->failed_agent ? &sensors[i] : failed;
    }
    if (failed->failure) {
        broker_fail(self, "%s", failed->failure);
    }
    for (size_t i = 0; i < threads; i++) {
        arena_release(&sensors[i].arena);
        free(sensors[i].failure);
    }
}

static void post_sensed(broker_t *self, size_t index)
{
    response_t *sensed = &self->agents[index].answer;
    timers_note(&self->percepts, index, sensed->wake);
    while (sensed->drafts) {
        envelope_t *percept = sensed->drafts;
        sensed->drafts = percept->next;
        post_percept(self, index, percept);
    }
}

void percepts_send_all(broker_t *self)
{
    bool is_parallel = self->plan->stage->senses_in_parallel;
    timers_take(&self->percepts, self->tick, &self->due);
    if (is_parallel) {
        sense_in_parallel(self);
    }
    for (size_t i = 0; i < self->due.count; i++) {
        if (is_parallel) {
            post_sensed(self, self->due.items[i]);
        } else {
            percepts_send(self, self->due.items[i]);
        }
    }
}
