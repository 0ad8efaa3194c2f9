/* What <muster/engine.h> shows of a run. */
#include "environment/engine.h"
#include "ontology/codec.h"

static void show_message(void *context, envelope_t *envelope, const value_t *notes)
{
    const muster_engine_t *self = context;
    self->watcher(self->watcher_context, &envelope->message, notes);
}

static void log_warning(void *context, const char *text)
{
    const muster_engine_t *self = context;
    logger_write(&self->players.logger, NULL, text);
}

void muster_engine_watch(muster_engine_t *self, muster_engine_watcher_t *watcher, void *context)
{
    self->watcher = watcher;
    self->watcher_context = context;
    self->broker->observer =
        (observer_t){.message = watcher ? show_message : NULL, .warning = log_warning, .context = self};
}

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
