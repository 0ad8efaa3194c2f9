#include "broker/core/calls.h"

#include "broker/core/population.h"
#include "broker/core/post.h"
#include "common/random_stem.h"

enum { BUILT_IN_VOCABULARIES = 2 }; /* the core's and the world's */

static void post(void *self, const message_t *message)
{
    post_from_environment(self, message);
}

static size_t spawn(void *self, const char *entry)
{
    return population_spawn(self, entry);
}

static void remove_agent(void *context, size_t agent)
{
    broker_t *self = context;
    if (agent < self->plan->cast.count) {
        population_remove(self, agent);
    } else {
        broker_fail(self, "cannot remove an agent: none has the index %zu", agent);
    }
}

static void fail(void *self, const char *cause)
{
    broker_fail(self, "%s", cause);
}

world_call_t call_from_stem(broker_t *self, uint64_t stem, int64_t first, int64_t second)
{
    random_t random = {.key = random_key_from(stem, first, second)};
    return (world_call_t){self->tick, random, &self->scratch, post, self, spawn, remove_agent, fail};
}

world_call_t call_for(broker_t *self, const char *purpose, int64_t first, int64_t second)
{
    return call_from_stem(self, random_stem(self->plan->scenario->seed, purpose), first, second);
}

void call_settle(broker_t *self)
{
    const plan_t *plan = self->plan;
    if (plan->stage->settle) {
        world_call_t call = call_for(self, "environment.settle", self->tick, 0);
        plan->stage->settle(plan->world, &call);
    }
}

static bool is_built_in(const ontology_t *ontology, const char *subject)
{
    bool is_found = ontology->count == BUILT_IN_VOCABULARIES;
    for (size_t i = 0; !is_found && i < BUILT_IN_VOCABULARIES; i++) {
        is_found = vocabulary_find(ontology->vocabularies[i], subject) != NULL;
    }
    return is_found;
}

const message_t *call_message(broker_t *self, const message_t *message)
{
    if (is_built_in(&self->plan->ontology, message->subject)) {
        return message;
    }
    message_t *copy = ARENA_NEW(&self->scratch, message_t, 1);
    *copy = *message;
    copy->fields = message_fields(&self->scratch, message);
    return copy;
}
