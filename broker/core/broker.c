#include "broker/core/broker.h"

#include "common/random_stem.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>
#include <xxhash.h>

void broker_follow_roster(broker_t *self)
{
    size_t count = self->plan->roster.count;
    self->agents = alloc_resize(self->agents, count + 1, sizeof *self->agents);
    self->called = alloc_resize(self->called, count + 1, sizeof *self->called);
    for (size_t i = self->agent_count; i < count; i++) {
        uint64_t stem = random_stem(self->plan->scenario->seed, broker_name(self, i));
        self->agents[i] = (broker_agent_t){.first = true, .wake = self->tick, .stem = stem};
    }
    self->agent_count = count;
    timers_t *all[] = {&self->mail, &self->alarms, &self->percepts};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        timers_release(all[i]);
        *all[i] = timers_new(count);
    }
}

broker_t *broker_new(plan_t *plan)
{
    broker_t *self = alloc_zeroed(1, sizeof *self);
    self->plan = plan;
    broker_follow_roster(self);
    self->sense_stem = random_stem(plan->scenario->seed, "environment.sense");
    self->handle_stem = random_stem(plan->scenario->seed, "environment.handle");
    return self;
}

void broker_destroy(broker_t **self)
{
    broker_t *broker = *self;
    if (!broker) {
        return;
    }
    for (size_t i = 0; i < broker->agent_count; i++) {
        buffer_release(&broker->agents[i].memory);
        mailbox_release(&broker->agents[i].mailbox);
        free(broker->agents[i].subscriptions);
        free(broker->agents[i].services);
    }
    for (size_t i = 0; i < broker->delayed_count; i++) {
        envelope_drop(broker->delayed[i].envelope);
    }
    timers_release(&broker->mail);
    timers_release(&broker->alarms);
    timers_release(&broker->percepts);
    faults_release(&broker->faults);
    free(broker->delayed);
    free(broker->reports);
    free(broker->called);
    free(broker->agents);
    arena_release(&broker->scratch);
    arena_release(&broker->frame_arena);
    buffer_release(&broker->encoded);
    free(broker);
    *self = NULL;
}

void broker_hash(broker_t *self, bytes_t bytes)
{
    self->chain = XXH3_64bits_withSeed(bytes.data, bytes.size, self->chain);
}

bool broker_is_finished(const broker_t *self)
{
    return self->plan->stage->finished && self->plan->stage->finished(self->plan->world);
}

bool broker_audit(const broker_t *self, problem_t *problem)
{
    return !self->plan->stage->audit || self->plan->stage->audit(self->plan->world, problem) ||
           problem_prefix(problem, "an invariant broke in tick %" PRId64 ": ", self->tick - 1);
}

value_t broker_metrics(const broker_t *self, arena_t *arena)
{
    value_t metrics = lift_content(arena, self->plan->stage->metrics(self->plan->world, arena));
    value_t *reports = ARENA_NEW(arena, value_t, 2 * self->report_count);
    for (size_t i = 0; i < self->report_count; i++) {
        reports[2 * i] = value_string(self->reports[i].name);
        reports[2 * i + 1] = value_real(self->reports[i].value);
    }
    return self->report_count ? value_with(arena, metrics, "reports", value_map(reports, self->report_count)) : metrics;
}

value_t broker_entities(const broker_t *self, arena_t *arena)
{
    scene_t scene = self->plan->stage->scene(self->plan->world, arena);
    value_t lifted = lift_content(arena, scene_content(&scene));
    return *value_get(&lifted, "entities");
}

value_t broker_scenery(const broker_t *self, arena_t *arena)
{
    const plan_t *plan = self->plan;
    scenery_t scenery = plan->stage->scenery ? plan->stage->scenery(plan->world, arena) : (scenery_t){0};
    return lift_content(arena, scenery_content(&scenery));
}

void broker_set_memory(broker_t *self, size_t agent, bytes_t encoded)
{
    buffer_assign(&self->agents[agent].memory, encoded);
    if (self->observer.memory) {
        self->observer.memory(self->observer.context, agent);
    }
}

void broker_add_fault(broker_t *self, const fault_t *fault)
{
    if (faults_add(&self->faults, fault) && self->observer.fault) {
        self->observer.fault(self->observer.context, fault);
    }
}

void broker_fault(broker_t *self, fault_kind_t kind, const char *agent, const char *format, ...)
{
    if (!faults_would_keep(&self->faults, kind, agent)) {
        return;
    }
    buffer_t cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    problem_t line;
    problem_write(&line, "%s", buffer_text(&cause));
    buffer_release(&cause);
    broker_add_fault(self, &(fault_t){kind, agent, self->tick, line.text});
}
