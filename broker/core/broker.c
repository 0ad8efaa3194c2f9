#include "broker/core/broker.h"

#include "broker/core/directory.h"
#include "broker/core/partitions.h"
#include "broker/core/radio.h"
#include "common/problem.h"
#include "common/random_stem.h"
#include "ontology/codec.h"

#include <endian.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { AGENTS_FOR_A_THREAD = 512 }; /* fewer are done before it has started */

void broker_reset_subscriptions(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    const world_role_t *role = role_find(self->plan->roles, self->plan->roster.actors[index].entry->role);
    agent->subscription_count = role && role->percept;
    if (agent->subscription_count > 0) {
        *agent->subscriptions = (broker_subscription_t){role->percept, 1, self->tick};
    }
}

void broker_look_at(broker_t *self, size_t index)
{
    broker_note_pending(self, index);
    timers_note(&self->alarms, index, 0);
    timers_note(&self->percepts, index, 0);
}

static void make_room(broker_t *self)
{
    size_t count = self->plan->roster.count;
    if (count > self->agent_capacity) {
        self->agents = alloc_reserve(self->agents, &self->agent_capacity, count, sizeof *self->agents);
        timers_grow(&self->alarms, self->agent_capacity);
        timers_grow(&self->percepts, self->agent_capacity);
    }
    while (self->agent_count < count) {
        self->agents[self->agent_count++] = (broker_agent_t){.down = true, .wake = WAKE_NEVER};
    }
}

void broker_set_up_agent(broker_t *self, size_t index)
{
    make_room(self);
    broker_agent_t *agent = &self->agents[index];
    agent->down = false;
    agent->first = true;
    agent->wake = self->tick;
    const actor_t *own = &self->plan->roster.actors[index];
    agent->stem = random_stem(plan_entry_seed(self->plan, own->entry_name), own->name);
    /* Made later, these would lie between the first messages, and keep the room of those from being used again. */
    mailbox_grow(&agent->mailbox);
    agent->subscriptions = alloc_resize(NULL, 1, sizeof *agent->subscriptions);
    self->population++;
    broker_reset_subscriptions(self, index);
}

void broker_drop_learner(broker_t *self, size_t agent)
{
    self->learner_count -= self->agents[agent].learner != NULL;
    free(self->agents[agent].learner);
    self->agents[agent].learner = NULL;
}

void broker_release_agent(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    self->memory_bytes -= agent->memory.size;
    envelope_drop_drafts(agent->answer.drafts);
    buffer_release(&agent->memory);
    mailbox_release(&agent->mailbox);
    free(agent->subscriptions);
    directory_withdraw_all(self, index);
    broker_drop_learner(self, index);
    *agent = (broker_agent_t){.down = true, .wake = WAKE_NEVER, .is_pending = agent->is_pending};
}

void broker_follow_roster(broker_t *self)
{
    size_t first = self->agent_count;
    make_room(self);
    for (size_t i = 0; i < self->plan->scenario->agents.count; i++) {
        self->has_sandbox |= self->plan->scenario->agents.items[i].sandbox;
    }
    for (size_t i = first; i < self->agent_count; i++) {
        if (!self->plan->roster.actors[i].is_removed) {
            broker_set_up_agent(self, i);
            broker_look_at(self, i);
        }
    }
}

broker_t *broker_new(plan_t *plan)
{
    broker_t *self = alloc_zeroed(1, sizeof *self);
    self->plan = plan;
    self->threads = 1;
    self->pool_stock = pool_stock_new();
    broker_follow_roster(self);
    self->step_stem = random_stem(plan->scenario->seed, "environment.step");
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
        broker_release_agent(broker, i);
    }
    open_call_release_all(&broker->outside);
    radio_close(broker);
    agent_list_t *lists[] = {&broker->called,    &broker->pending, &broker->due,    &broker->order,
                             &broker->postponed, &broker->born,    &broker->removed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->items);
    }
    pool_stock_destroy(&broker->pool_stock);
    free(broker->pools);
    timers_release(&broker->alarms);
    timers_release(&broker->percepts);
    faults_release(&broker->faults);
    free(broker->team_revisions);
    partitions_destroy(&broker->partitions);
    free(broker->event_order);
    free(broker->recipients);
    free(broker->reports);
    free(broker->agents);
    arena_release(&broker->scratch);
    arena_release(&broker->frame_arena);
    buffer_release(&broker->encoded);
    free(broker);
    *self = NULL;
}

void broker_void_turn(broker_t *self, size_t index)
{
    broker_agent_t *agent = &self->agents[index];
    envelope_drop_drafts(agent->answer.drafts);
    agent->answer = (response_t){0};
    agent->turn = TURN_NONE;
    agent->woken = false;
}

void broker_hash(broker_t *self, bytes_t bytes)
{
    self->chain = XXH3_64bits_withSeed(bytes.data, bytes.size, self->chain);
}

void broker_hash_number(broker_t *self, uint64_t number)
{
    uint64_t both[] = {htole64(self->chain), htole64(number)};
    self->chain = XXH3_64bits(both, sizeof both);
}

bool broker_is_sound(const broker_t *self, problem_t *problem)
{
    return !self->failure.text[0] || problem_set(problem, "%s", self->failure.text);
}

void broker_fail(broker_t *self, const char *format, ...)
{
    if (self->failure.text[0]) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    problem_vwrite(&self->failure, format, arguments);
    va_end(arguments);
    problem_write_prefix(&self->failure, "the world failed in tick %" PRId64 ": ", self->tick);
}

size_t broker_threads_for(const broker_t *self, size_t count)
{
    size_t worthwhile = self->splits_all ? count : count / AGENTS_FOR_A_THREAD;
    return worthwhile < 1 ? 1 : worthwhile < self->threads ? worthwhile : self->threads;
}

void broker_reserve_pools(broker_t *self, size_t threads)
{
    for (; self->pool_count < threads; self->pool_count++) {
        self->pools = alloc_resize(self->pools, self->pool_count + 1, sizeof *self->pools);
        self->pools[self->pool_count] = (pool_t){self->pool_stock};
    }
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

void broker_encode_entities(const broker_t *self, arena_t *arena, buffer_t *out)
{
    scene_t scene = self->plan->stage->scene(self->plan->world, arena);
    codec_encode_content(out, (content_t){type_field(SCENE_TYPE, "entities")->type, &scene.entities});
}

value_t broker_scenery(const broker_t *self, arena_t *arena)
{
    const plan_t *plan = self->plan;
    scenery_t scenery = plan->stage->scenery ? plan->stage->scenery(plan->world, arena) : (scenery_t){0};
    return lift_content(arena, scenery_content(&scenery));
}

void broker_set_memory(broker_t *self, size_t agent, bytes_t encoded)
{
    self->memory_bytes += encoded.size - self->agents[agent].memory.size;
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
    problem_t line;
    va_list arguments;
    va_start(arguments, format);
    problem_vwrite(&line, format, arguments);
    va_end(arguments);
    broker_add_fault(self, &(fault_t){kind, agent, self->tick, line.text});
}
