#include "broker/trace/recorder.h"

#include "broker/core/portable.h"
#include "broker/core/snapshot.h"
#include "broker/trace/changes.h"
#include "common/alloc.h"
#include "ontology/codec.h"
#include "ontology/cursor.h"

#include <muster/bind.h>
#include <stdlib.h>

/* A seek decompresses at most one chunk before it reaches its tick. A chunk with a large keyframe goes on until its
 * ticks hold as much again, so that keyframes are never most of the cost. */
enum { CHUNK_RECORDS = 128, CHUNK_BYTES = 8 << 20, LARGE_KEYFRAME_BYTES = 1 << 20 };

/* A list of the record, whose items are encoded as they come. */
typedef struct {
    buffer_t encoded;
    size_t count;
} encoded_list_t;

struct recorder {
    const broker_t *broker;
    writer_t writer;
    size_t chunk_records; /* 0 when the next record starts a chunk */
    size_t chunk_bytes;
    size_t keyframe_bytes;
    size_t entries_written;

    trace_record_t record; /* the rest of it lies in the buffers below */
    buffer_t changes, turnovers, entities;
    encoded_list_t turns, memories, messages;
    arena_t arena; /* lasts a record */
    buffer_t raw;

    buffer_t down;         /* the indexes of the agents that are down */
    int64_t presence_seen; /* the broker's `presence_changes` when they were listed */
};

#define TAKE_LIST(list, buffer) \
    ((list).items = (void *)(buffer).data, (list).count = (buffer).size / sizeof *(list).items)

static bytes_t keep(recorder_t *self, bytes_t bytes)
{
    return (bytes_t){arena_copy(&self->arena, bytes.data, bytes.size), bytes.size};
}

static const char *keep_name(recorder_t *self, size_t agent)
{
    return arena_string(&self->arena, broker_name(self->broker, agent));
}

static bytes_t encode(recorder_t *self, value_t value)
{
    buffer_clear(&self->raw);
    codec_encode(&self->raw, &value);
    return buffer_bytes(&self->raw);
}

static void take_last_numbers(recorder_t *self, trace_keyframe_t *out)
{
    const plan_t *plan = self->broker->plan;
    size_t count = plan->scenario->agents.count;
    out->last_numbers.items = ARENA_NEW(&self->arena, int64_t, count);
    out->last_numbers.names = ARENA_NEW(&self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        int64_t spawned = roster_spawned_count(&plan->roster, i);
        if (spawned > 0) {
            out->last_numbers.names[out->last_numbers.count] =
                arena_string(&self->arena, plan->scenario->agents.names[i]);
            out->last_numbers.items[out->last_numbers.count++] = plan->scenario->agents.items[i].count + spawned;
        }
    }
}

static void take_keyframe(recorder_t *self, trace_keyframe_t *out)
{
    enum { NAME_BYTES = 16, MEMORY_KEY_BYTES = 24 }; /* about as many as they take encoded */
    const broker_t *broker = self->broker;
    out->memories.items = ARENA_NEW(&self->arena, trace_memory_t, broker->population);
    out->spawned.items = ARENA_NEW(&self->arena, const char *, broker->population);
    out->removed.items = ARENA_NEW(&self->arena, const char *, broker->agent_count - broker->population);
    for (size_t i = 0; i < broker->agent_count; i++) {
        const actor_t *agent = &broker->plan->roster.actors[i];
        bytes_t memory = buffer_bytes(&broker->agents[i].memory);
        if (agent->is_removed && agent->name) {
            out->removed.items[out->removed.count++] = keep_name(self, i);
        } else if (actor_is_spawned(agent)) {
            out->spawned.items[out->spawned.count++] = keep_name(self, i);
        }
        if (memory.size > 0) {
            out->memories.items[out->memories.count++] =
                (trace_memory_t){.name = keep_name(self, i), .memory = keep(self, memory)};
        }
    }
    take_last_numbers(self, out);
    self->keyframe_bytes = broker->memory_bytes + out->memories.count * (NAME_BYTES + MEMORY_KEY_BYTES) +
                           (out->spawned.count + out->removed.count) * NAME_BYTES;
}

static void take_agents_down(recorder_t *self)
{
    const broker_t *broker = self->broker;
    if (self->presence_seen != broker->presence_changes) {
        self->presence_seen = broker->presence_changes;
        buffer_clear(&self->down);
        for (size_t i = 0; i < broker->agent_count; i++) {
            if (broker->agents[i].down && !broker->plan->roster.actors[i].is_removed) {
                buffer_append(&self->down, &i, sizeof i);
            }
        }
    }
    size_t count = self->record.agents_down.count = self->down.size / sizeof(size_t);
    self->record.agents_down.items = ARENA_NEW(&self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        self->record.agents_down.items[i] = keep_name(self, ((const size_t *)(void *)self->down.data)[i]);
    }
}

static void begin_record(recorder_t *self)
{
    const broker_t *broker = self->broker;
    arena_reset(&self->arena);
    self->changes.size = self->turnovers.size = self->entities.size = 0;
    self->turns.encoded.size = self->memories.encoded.size = self->messages.encoded.size = 0;
    self->turns.count = self->memories.count = self->messages.count = 0;
    self->record = (trace_record_t){.tick = broker->tick,
                                    .digest = (int64_t)broker->digest,
                                    .metrics = keep(self, encode(self, broker_metrics(broker, &self->arena))),
                                    .has_keyframe = self->chunk_records == 0,
                                    .first_id = broker->messages + 1};
    broker_encode_entities(broker, &self->arena, &self->entities);
    take_agents_down(self);
    if (self->record.has_keyframe) {
        take_keyframe(self, &self->record.keyframe);
    }
}

static bool write_arrivals(recorder_t *self, size_t first, problem_t *problem)
{
    const plan_t *plan = self->broker->plan;
    self->entries_written = plan->scenario->agents.count;
    trace_arrivals_t arrivals = {(int64_t)first,
                                 {plan_list_entries(plan, &self->arena) + first, self->entries_written - first}};
    arrivals.subjects.items = ontology_subjects(&plan->ontology, &self->arena, false, &arrivals.subjects.count);
    arrivals.routine.items = ontology_subjects(&plan->ontology, &self->arena, true, &arrivals.routine.count);
    bytes_t encoded = encode(self, lift_content(&self->arena, trace_arrivals_content(&arrivals)));
    return writer_add_plain(&self->writer, (block_t){.kind = BLOCK_ARRIVALS, .tick = self->record.tick}, encoded,
                            problem);
}

static bool write_opening(recorder_t *self, problem_t *problem)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    arena_t *arena = &self->arena;
    saved_snapshot_t start = snapshot_take(broker, arena);
    portable_store_snapshot(arena, self->writer.path, &start);
    buffer_t snapshot = {0};
    snapshot_encode(&start, broker, plan->seal_key, &snapshot);
    trace_opening_t opening = {.world = plan->scenario->world,
                               .seed = plan->scenario->seed,
                               .tick_rate = plan->scenario->tick_rate,
                               .first_tick = broker->tick,
                               .agents = {plan_list_entries(plan, arena), plan->scenario->agents.count},
                               .scenery = keep(self, encode(self, broker_scenery(broker, arena))),
                               .snapshot = buffer_bytes(&snapshot)};
    opening.subjects.items = ontology_subjects(&plan->ontology, arena, false, &opening.subjects.count);
    opening.routine.items = ontology_subjects(&plan->ontology, arena, true, &opening.routine.count);
    buffer_clear(&self->raw);
    codec_encode_content(&self->raw, trace_opening_content(&opening));
    buffer_release(&snapshot);
    bytes_t raw = buffer_bytes(&self->raw);
    return writer_add_compressed(&self->writer, (block_t){.kind = BLOCK_OPENING, .starts_chunk = true}, &raw, 1, true,
                                 problem);
}

recorder_t *recorder_open(const char *path, const broker_t *broker, trace_place_t place, problem_t *problem)
{
    recorder_t *self = alloc_zeroed(1, sizeof *self);
    *self =
        (recorder_t){.broker = broker, .entries_written = broker->plan->scenario->agents.count, .presence_seen = -1};
    if (!writer_open(&self->writer, path, place, problem) || (place.size == 0 && !write_opening(self, problem))) {
        recorder_destroy(&self);
        return NULL;
    }
    begin_record(self);
    return self;
}

void recorder_add_message(recorder_t *self, bytes_t annotated)
{
    if (self) {
        self->messages.count++;
        codec_bytes(&self->messages.encoded, annotated);
    }
}

/* Begins a `turn` or a `memory`, up to its last field. */
static inline buffer_t *begin_item(const broker_t *broker, encoded_list_t *list, size_t agent)
{
    list->count++;
    codec_begin_map(&list->encoded, 3);
    codec_string_entry(&list->encoded, "name", broker_name(broker, agent));
    codec_int_entry(&list->encoded, "round", broker->round);
    return &list->encoded;
}

void recorder_add_turn(recorder_t *self, size_t agent)
{
    if (!self) {
        return;
    }
    const broker_agent_t *reader = &self->broker->agents[agent];
    buffer_t *out = begin_item(self->broker, &self->turns, agent);
    codec_string(out, "inbox");
    codec_begin_list(out, reader->inbox_count);
    for (size_t i = 0; i < reader->inbox_count; i++) {
        codec_int(out, reader->mailbox.items[i]->message.id);
    }
}

void recorder_add_memory(recorder_t *self, size_t agent)
{
    if (self) {
        buffer_t *out = begin_item(self->broker, &self->memories, agent);
        codec_string(out, "memory");
        codec_bytes(out, buffer_bytes(&self->broker->agents[agent].memory));
    }
}

void recorder_add_change(recorder_t *self, const trace_change_t *change)
{
    if (!self) {
        return;
    }
    value_t value = lift_content(&self->arena, trace_change_content(change));
    value_t copy = value_clone(&self->arena, &value);
    trace_change_t *kept = bind_value(&self->arena, TRACE_CHANGE_TYPE, &copy);
    if (kept->event.has_add) {
        scripts_t scripts;
        portable_store_event(&self->arena, self->writer.path, self->broker->plan->folder, &kept->event, &scripts);
        kept->has_scripts = true;
        kept->scripts.items = scripts.items;
        kept->scripts.count = scripts.count;
    }
    buffer_append(&self->changes, kept, sizeof *kept);
}

void recorder_add_fault(recorder_t *self, const fault_t *fault)
{
    if (self) {
        const broker_t *broker = self->broker;
        recorder_add_change(self, &(trace_change_t){broker->round, broker->phase != BROKER_RESTING, .has_fault = true,
                                                    .fault = *fault});
    }
}

static const char **keep_names(recorder_t *self, const agent_list_t *agents)
{
    const char **names = ARENA_NEW(&self->arena, const char *, agents->count);
    for (size_t i = 0; i < agents->count; i++) {
        names[i] = keep_name(self, agents->items[i]);
    }
    return names;
}

void recorder_add_turnover(recorder_t *self)
{
    if (self) {
        const broker_t *broker = self->broker;
        trace_turnover_t turnover = {.round = broker->round,
                                     .entries = (int64_t)broker->plan->scenario->agents.count,
                                     .born = {keep_names(self, &broker->born), broker->born.count},
                                     .removed = {keep_names(self, &broker->removed), broker->removed.count}};
        buffer_append(&self->turnovers, &turnover, sizeof turnover);
    }
}

static void add_list(buffer_t *out, const char *key, const encoded_list_t *list)
{
    codec_string(out, key);
    codec_begin_list(out, list->count);
    buffer_append(out, list->encoded.data, list->encoded.size);
}

/* Leaves the record in `raw`, but for the items of its messages, which are most of it and need not be copied. */
static void encode_record(recorder_t *self)
{
    enum { FIELDS_ADDED = 4 };
    trace_record_t *record = &self->record;
    TAKE_LIST(record->changes, self->changes);
    TAKE_LIST(record->turnovers, self->turnovers);
    record->has_turnovers = record->turnovers.count > 0;
    changes_seal(self->broker->plan->seal_key, &self->arena, record);
    record->has_next_digest = self->broker->tick > record->tick;
    record->next_digest = (int64_t)self->broker->digest;
    buffer_t *out = &self->raw;
    buffer_clear(out);
    codec_begin_map(out, codec_count_fields(trace_record_content(record)) + FIELDS_ADDED);
    codec_encode_fields(out, trace_record_content(record));
    codec_string(out, "entities");
    codec_bytes(out, buffer_bytes(&self->entities));
    add_list(out, "turns", &self->turns);
    add_list(out, "memories", &self->memories);
    add_list(out, "messages", &(encoded_list_t){.count = self->messages.count});
}

/* Each value takes a byte at least, so only a large record needs counting. */
static bool is_readable(recorder_t *self)
{
    if (self->raw.size + self->messages.count <= TRACE_MAX_VALUES) {
        return true;
    }
    memset(buffer_extend(&self->raw, self->messages.count + 1), 0, self->messages.count + 1); /* in their place */
    self->raw.size--;
    uint64_t count = cursor_count_values(buffer_bytes(&self->raw));
    self->raw.size -= self->messages.count;
    return count <= TRACE_MAX_VALUES;
}

static bool write_record(recorder_t *self, bool is_last, problem_t *problem)
{
    size_t written = self->entries_written;
    if (written < self->broker->plan->scenario->agents.count && !write_arrivals(self, written, problem)) {
        return false;
    }
    encode_record(self);
    if (!is_readable(self)) {
        return writer_fail(&self->writer, "one tick holds more than 16 million values", problem);
    }
    const trace_record_t *record = &self->record;
    block_t block = {BLOCK_RECORD, record->has_keyframe, record->has_next_digest, 0, record->tick, record->first_id, 0};
    const bytes_t pieces[] = {buffer_bytes(&self->raw), buffer_bytes(&self->messages.encoded)};
    self->chunk_bytes = (block.starts_chunk ? 0 : self->chunk_bytes) + pieces[0].size + pieces[1].size;
    bool is_full = ++self->chunk_records >= CHUNK_RECORDS || self->chunk_bytes >= CHUNK_BYTES;
    bool is_mostly_keyframe =
        self->keyframe_bytes > LARGE_KEYFRAME_BYTES && self->chunk_bytes < 2 * self->keyframe_bytes;
    self->chunk_records = is_last || (is_full && !is_mostly_keyframe) ? 0 : self->chunk_records;
    return writer_add_compressed(&self->writer, block, pieces, COUNT_OF(pieces), self->chunk_records == 0, problem);
}

bool recorder_flush(recorder_t *self, problem_t *problem)
{
    if (!self || self->writer.is_broken ||
        (self->broker->tick == self->record.tick &&
         self->changes.size + self->turnovers.size + self->turns.count + self->messages.count == 0)) {
        return true;
    }
    bool written = write_record(self, false, problem);
    begin_record(self);
    return written;
}

trace_place_t recorder_place(const recorder_t *self)
{
    return self ? self->writer.place : (trace_place_t){0};
}

bool recorder_finish(recorder_t *self, problem_t *problem)
{
    if (!self || self->writer.is_broken) {
        return true;
    }
    if (!write_record(self, true, problem)) {
        return false;
    }
    const scenario_t *scenario = self->broker->plan->scenario;
    size_t entries = scenario->agents.count;
    int64_t arrivals = entries > 0 && scenario->agents.items[entries - 1].has_added_at ? self->writer.place.size : 0;
    block_t end = {.kind = BLOCK_END, .tick = self->record.tick, .first_id = self->broker->messages + 1};
    return (!arrivals || write_arrivals(self, 0, problem)) && writer_finish(&self->writer, arrivals, end, problem);
}

void recorder_destroy(recorder_t **self)
{
    recorder_t *recorder = *self;
    if (!recorder) {
        return;
    }
    writer_close(&recorder->writer);
    buffer_t *buffers[] = {
        &recorder->changes,          &recorder->turnovers,        &recorder->entities, &recorder->turns.encoded,
        &recorder->memories.encoded, &recorder->messages.encoded, &recorder->raw,      &recorder->down};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_release(buffers[i]);
    }
    arena_release(&recorder->arena);
    free(recorder);
    *self = NULL;
}
