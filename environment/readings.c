/* What <muster/engine.h> shows of a run. */
#include "broker/table/census.h"
#include "environment/engine.h"
#include "ontology/codec.h"

int64_t muster_engine_tick(const muster_engine_t *self)
{
    return self->broker->tick;
}

uint64_t muster_engine_digest(const muster_engine_t *self)
{
    return self->broker->digest;
}

int64_t muster_engine_message_count(const muster_engine_t *self)
{
    return self->broker->messages;
}

bool muster_engine_is_finished(const muster_engine_t *self)
{
    return broker_is_finished(self->broker);
}

value_t muster_engine_metrics(const muster_engine_t *self, arena_t *arena)
{
    value_t borrowed = broker_metrics(self->broker, arena);
    return value_clone(arena, &borrowed);
}

value_t muster_engine_faults(const muster_engine_t *self, arena_t *arena)
{
    const faults_t *faults = &self->broker->faults;
    value_t *items = ARENA_NEW(arena, value_t, faults->count);
    for (size_t i = 0; i < faults->count; i++) {
        items[i] = lift_content(arena, fault_content(&faults->items[i]));
    }
    value_t borrowed = value_list(items, faults->count);
    return value_clone(arena, &borrowed);
}

value_t muster_engine_entities(const muster_engine_t *self, arena_t *arena)
{
    value_t borrowed = broker_entities(self->broker, arena);
    return value_clone(arena, &borrowed);
}

value_t muster_engine_scenery(const muster_engine_t *self, arena_t *arena)
{
    value_t borrowed = broker_scenery(self->broker, arena);
    return value_clone(arena, &borrowed);
}

const value_t *muster_engine_memory(const muster_engine_t *self, const char *agent, arena_t *arena, problem_t *problem)
{
    size_t index = 0;
    if (!roster_find(&self->plan.roster, agent, &index, problem)) {
        return NULL;
    }
    value_t *memory = ARENA_NEW(arena, value_t, 1);
    bytes_t encoded = buffer_bytes(&self->broker->agents[index].memory);
    return encoded.size == 0 || codec_decode(arena, encoded, memory, problem) ? memory : NULL;
}

const cast_t *muster_engine_roster(const muster_engine_t *self)
{
    return &self->plan.roster;
}

void *muster_engine_world(const muster_engine_t *self)
{
    return self->plan.world;
}

static bool add_agent_rows(const broker_t *broker, muster_table_t *table, arena_t *arena, problem_t *problem)
{
    const plan_t *plan = broker->plan;
    census_t census = {0};
    for (size_t i = 0; i < broker->agent_count; i++) {
        const actor_t *actor = &plan->roster.actors[i];
        if (!actor->is_removed) {
            census_agent_t *agent =
                census_add(&census, actor->name,
                           (census_entry_t){actor->entry_name, actor->entry->role, actor->entry->team}, actor->number);
            agent->is_down = broker->agents[i].down;
            buffer_assign(&agent->memory, buffer_bytes(&broker->agents[i].memory));
        }
    }
    buffer_t entities = {0};
    broker_encode_entities(broker, arena, &entities);
    bool is_added = census_write(&census, table, broker->tick, buffer_bytes(&entities), problem);
    buffer_release(&entities);
    census_release(&census);
    return is_added;
}

static bool add_metrics_row(const broker_t *broker, muster_table_t *table, arena_t *arena, problem_t *problem)
{
    value_t metrics = broker_metrics(broker, arena);
    buffer_t encoded = {0};
    codec_encode(&encoded, &metrics);
    bool is_added = table_add_metrics(table, broker->tick, buffer_bytes(&encoded), problem);
    buffer_release(&encoded);
    return is_added;
}

bool muster_engine_add_rows(const muster_engine_t *self, muster_table_t *table, problem_t *problem)
{
    if (table_kind(table) == MUSTER_MESSAGES) {
        return problem_set(problem, "an engine keeps no messages; record a trace, and read that");
    }
    arena_t arena = {0};
    bool is_added =
        (table_kind(table) == MUSTER_AGENTS ? add_agent_rows : add_metrics_row)(self->broker, table, &arena, problem);
    arena_release(&arena);
    return is_added;
}
