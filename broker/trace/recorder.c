#include "broker/trace/recorder.h"

#include "broker/core/portable.h"
#include "broker/core/snapshot.h"
#include "broker/trace/block.h"
#include "broker/trace/changes.h"
#include "common/alloc.h"
#include "ontology/codec.h"

#include <errno.h>
#include <fcntl.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

/* A seek decompresses at most one chunk before it reaches its tick. */
enum { CHUNK_RECORDS = 128, CHUNK_BYTES = 8 << 20 };

/* A tick mostly repeats the one before, which even the quickest levels find. */
enum { COMPRESSION_LEVEL = -1, WINDOW_RECORDS = 4, WINDOW_MIN_LOG = 16, WINDOW_MAX_LOG = 19, BYTES_A_HASH_LOG = 5 };

struct recorder {
    const broker_t *broker;
    char *path;
    int descriptor;
    trace_place_t place;
    bool broken;
    ZSTD_CCtx *compressor;
    size_t chunk_records; /* 0 when the next record starts a chunk */
    size_t chunk_bytes;
    size_t agents_named; /* in the file so far */

    trace_record_t record; /* its lists lie in the buffers below until it is written */
    buffer_t changes, turns, memories, messages;
    arena_t arena;
    buffer_t raw, compressed, block;
};

static bytes_t keep(recorder_t *self, bytes_t bytes)
{
    return (bytes_t){arena_copy(&self->arena, bytes.data, bytes.size), bytes.size};
}

static bytes_t encode(recorder_t *self, value_t value)
{
    buffer_clear(&self->raw);
    codec_encode(&self->raw, &value);
    return buffer_bytes(&self->raw);
}

/* The bytes of broker_entities(), without the tree. */
static bytes_t encode_entities(recorder_t *self)
{
    const plan_t *plan = self->broker->plan;
    scene_t scene = plan->stage->scene(plan->world, &self->arena);
    buffer_clear(&self->raw);
    codec_encode_content(&self->raw, (content_t){type_field(SCENE_TYPE, "entities")->type, &scene.entities});
    return buffer_bytes(&self->raw);
}

static void begin_record(recorder_t *self)
{
    const broker_t *broker = self->broker;
    arena_reset(&self->arena);
    buffer_t *lists[] = {&self->changes, &self->turns, &self->memories, &self->messages};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        buffer_clear(lists[i]);
    }
    trace_record_t *record = &self->record;
    *record =
        (trace_record_t){.tick = broker->tick, .digest = (int64_t)broker->digest, .first_id = broker->messages + 1};
    record->metrics = keep(self, encode(self, broker_metrics(broker, &self->arena)));
    record->entities = keep(self, encode_entities(self));
    record->agents_down.items = ARENA_NEW(&self->arena, const char *, broker->agent_count);
    record->all_memories.count = self->chunk_records == 0 ? broker->agent_count : 0;
    record->all_memories.items = ARENA_NEW(&self->arena, bytes_t, record->all_memories.count);
    for (size_t i = 0; i < broker->agent_count; i++) {
        if (broker->agents[i].down) {
            record->agents_down.items[record->agents_down.count++] = arena_string(&self->arena, broker_name(broker, i));
        }
        if (i < record->all_memories.count) {
            record->all_memories.items[i] = keep(self, buffer_bytes(&broker->agents[i].memory));
        }
    }
}

static bool fail(recorder_t *self, const char *cause, problem_t *problem)
{
    self->broken = true;
    return problem_set(problem, "cannot record to %s: %s", self->path, cause);
}

static bool append_block(recorder_t *self, block_t block, bytes_t payload, problem_t *problem)
{
    block_write(&self->block, block, payload);
    bool written = file_write_all(self->descriptor, buffer_bytes(&self->block));
    self->place.size += (int64_t)self->block.size;
    buffer_clear(&self->block);
    return written || fail(self, strerror(errno), problem);
}

/* The agents' turns evict the processor's caches between two records, so a wider window than needed costs time. */
static void fit_window(recorder_t *self, size_t record_bytes)
{
    int log = WINDOW_MIN_LOG;
    while (log < WINDOW_MAX_LOG && ((size_t)1 << log) < WINDOW_RECORDS * record_bytes) {
        log++;
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_windowLog, log);
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_hashLog, log - BYTES_A_HASH_LOG);
}

static bool append_content(recorder_t *self, block_t block, content_t content, bool ends_chunk, problem_t *problem)
{
    buffer_clear(&self->raw);
    codec_encode_content(&self->raw, content);
    bytes_t raw = buffer_bytes(&self->raw);
    size_t room = ZSTD_compressBound(raw.size) + ZSTD_CStreamOutSize();
    if (room > BLOCK_MAX_BYTES) {
        return fail(self, "one tick, or the scenario, holds more than 255 MiB", problem);
    }
    if (block.starts_chunk) {
        fit_window(self, raw.size);
    }
    self->compressed.data = alloc_reserve(self->compressed.data, &self->compressed.capacity, room, 1);
    ZSTD_inBuffer in = {raw.data, raw.size, 0};
    ZSTD_outBuffer out = {self->compressed.data, room, 0};
    size_t left = ZSTD_compressStream2(self->compressor, &out, &in, ends_chunk ? ZSTD_e_end : ZSTD_e_flush);
    if (left != 0) {
        return fail(self, ZSTD_getErrorName(left), problem);
    }
    self->chunk_bytes += raw.size;
    return append_block(self, block, (bytes_t){out.dst, out.pos}, problem);
}

static trace_arrivals_t list_agents(recorder_t *self, size_t first)
{
    const cast_t *roster = &self->broker->plan->roster;
    trace_arrivals_t list = {(int64_t)first, {ARENA_NEW(&self->arena, trace_agent_t, roster->count - first), 0}};
    for (const actor_t *agent = roster->actors + first; agent < roster->actors + roster->count; agent++) {
        const agent_entry_t *entry = agent->entry;
        list.agents.items[list.agents.count++] = (trace_agent_t){.name = agent->name,
                                                                 .role = entry->role,
                                                                 .team = entry->team,
                                                                 .has_added_at = entry->has_added_at,
                                                                 .added_at = entry->added_at};
    }
    return list;
}

static bool write_arrivals(recorder_t *self, size_t first, problem_t *problem)
{
    trace_arrivals_t arrivals = list_agents(self, first);
    const ontology_t *ontology = &self->broker->plan->ontology;
    arrivals.subjects.items = ontology_subjects(ontology, &self->arena, false, &arrivals.subjects.count);
    arrivals.routine.items = ontology_subjects(ontology, &self->arena, true, &arrivals.routine.count);
    self->agents_named = self->broker->agent_count;
    bytes_t encoded = encode(self, lift_content(&self->arena, trace_arrivals_content(&arrivals)));
    return append_block(self, (block_t){.kind = BLOCK_ARRIVALS, .tick = self->record.tick}, encoded, problem);
}

static bool write_opening(recorder_t *self, problem_t *problem)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    arena_t *arena = &self->arena;
    saved_snapshot_t start = snapshot_take(broker, arena);
    portable_store_snapshot(arena, self->path, &start);
    buffer_t snapshot = {0};
    snapshot_encode(&start, plan->seal_key, &snapshot);
    trace_opening_t opening = {.world = plan->scenario->world,
                               .seed = plan->scenario->seed,
                               .tick_rate = plan->scenario->tick_rate,
                               .first_tick = broker->tick,
                               .agents = {list_agents(self, 0).agents.items, plan->roster.count},
                               .scenery = keep(self, encode(self, broker_scenery(broker, arena))),
                               .snapshot = buffer_bytes(&snapshot)};
    opening.subjects.items = ontology_subjects(&plan->ontology, arena, false, &opening.subjects.count);
    opening.routine.items = ontology_subjects(&plan->ontology, arena, true, &opening.routine.count);
    block_write_head(&self->block);
    bool written = append_content(self, (block_t){.kind = BLOCK_OPENING, .starts_chunk = true},
                                  trace_opening_content(&opening), true, problem);
    buffer_release(&snapshot);
    return written;
}

recorder_t *recorder_open(const char *path, const broker_t *broker, trace_place_t place, problem_t *problem)
{
    recorder_t *self = alloc_zeroed(1, sizeof *self);
    *self = (recorder_t){.broker = broker,
                         .path = alloc_string(path),
                         .descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                         .place = place,
                         .agents_named = broker->agent_count,
                         .compressor = ZSTD_createCCtx()};
    if (!self->compressor) {
        alloc_failed();
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    bool open = false;
    if (self->descriptor >= 0 && lseek(self->descriptor, 0, SEEK_END) < place.size) {
        fail(self, "the file has been cut or replaced during the run", problem);
    } else if (self->descriptor < 0 || ftruncate(self->descriptor, place.size) != 0) {
        fail(self, strerror(errno), problem);
    } else {
        open = place.size > 0 || write_opening(self, problem);
    }
    if (!open) {
        recorder_destroy(&self);
        return NULL;
    }
    begin_record(self);
    return self;
}

void recorder_add_message(recorder_t *self, bytes_t annotated)
{
    if (self) {
        bytes_t kept = keep(self, annotated);
        buffer_append(&self->messages, &kept, sizeof kept);
    }
}

void recorder_add_turn(recorder_t *self, size_t agent)
{
    if (!self) {
        return;
    }
    const broker_agent_t *reader = &self->broker->agents[agent];
    trace_turn_t turn = {(int64_t)agent,
                         self->broker->round,
                         {ARENA_NEW(&self->arena, int64_t, reader->inbox_count), reader->inbox_count}};
    for (size_t i = 0; i < reader->inbox_count; i++) {
        turn.inbox.items[i] = reader->mailbox.items[i]->message.id;
    }
    buffer_append(&self->turns, &turn, sizeof turn);
}

void recorder_add_memory(recorder_t *self, size_t agent)
{
    if (self) {
        trace_memory_t memory = {(int64_t)agent, self->broker->round,
                                 keep(self, buffer_bytes(&self->broker->agents[agent].memory))};
        buffer_append(&self->memories, &memory, sizeof memory);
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
        portable_store_event(&self->arena, self->path, self->broker->plan->folder, &kept->event, &scripts);
        kept->has_scripts = true;
        kept->scripts.items = scripts.items;
        kept->scripts.count = scripts.count;
    }
    buffer_append(&self->changes, kept, sizeof *kept);
}

#define TAKE_LIST(list, buffer) \
    ((list).items = (void *)(buffer).data, (list).count = (buffer).size / sizeof *(list).items)

static bool write_record(recorder_t *self, bool is_last, problem_t *problem)
{
    if (self->agents_named < self->broker->agent_count && !write_arrivals(self, self->agents_named, problem)) {
        return false;
    }
    trace_record_t *record = &self->record;
    TAKE_LIST(record->changes, self->changes);
    TAKE_LIST(record->turns, self->turns);
    TAKE_LIST(record->memories, self->memories);
    TAKE_LIST(record->messages, self->messages);
    changes_seal(self->broker->plan->seal_key, &self->arena, record);
    record->has_next_digest = self->broker->tick > record->tick;
    record->next_digest = (int64_t)self->broker->digest;
    block_t block = {
        BLOCK_RECORD, self->chunk_records == 0, record->has_next_digest, 0, record->tick, record->first_id, 0};
    if (block.starts_chunk) {
        block.link = self->place.chunk;
        self->place.chunk = self->place.size;
        self->chunk_bytes = 0;
    }
    bool ends_chunk = is_last || self->chunk_records + 1 == CHUNK_RECORDS || self->chunk_bytes >= CHUNK_BYTES;
    self->chunk_records = ends_chunk ? 0 : self->chunk_records + 1;
    return append_content(self, block, trace_record_content(record), ends_chunk, problem);
}

bool recorder_flush(recorder_t *self, problem_t *problem)
{
    if (!self || self->broken ||
        (self->broker->tick == self->record.tick && self->changes.size + self->turns.size + self->messages.size == 0)) {
        return true;
    }
    bool written = write_record(self, false, problem);
    begin_record(self);
    return written;
}

trace_place_t recorder_place(const recorder_t *self)
{
    return self ? self->place : (trace_place_t){0};
}

/* The chunks are found by their links, latest first, since earlier processes may have written most of them. */
bool recorder_finish(recorder_t *self, problem_t *problem)
{
    if (!self || self->broken) {
        return true;
    }
    if (!write_record(self, true, problem)) {
        return false;
    }
    const cast_t *roster = &self->broker->plan->roster;
    block_t index = {.kind = BLOCK_INDEX, .link = roster->initial_count < roster->count ? self->place.size : 0};
    if (index.link && !write_arrivals(self, 0, problem)) {
        return false;
    }
    buffer_clear(&self->raw);
    block_t chunk = {0};
    for (int64_t offset = self->place.chunk; offset > 0; offset = chunk.link) {
        if (!block_read(self->descriptor, offset, &chunk, NULL) || chunk.link >= offset) {
            return fail(self, "the file has been changed during the run", problem);
        }
        block_add_number(&self->raw, offset);
        block_add_number(&self->raw, chunk.tick);
        block_add_number(&self->raw, chunk.first_id);
    }
    block_t end = {
        .kind = BLOCK_END, .tick = self->record.tick, .first_id = self->broker->messages + 1, .link = self->place.size};
    return append_block(self, index, buffer_bytes(&self->raw), problem) &&
           append_block(self, end, (bytes_t){0}, problem) &&
           (fsync(self->descriptor) == 0 || fail(self, strerror(errno), problem));
}

void recorder_destroy(recorder_t **self)
{
    recorder_t *recorder = *self;
    if (!recorder) {
        return;
    }
    if (recorder->descriptor >= 0) {
        close(recorder->descriptor);
    }
    ZSTD_freeCCtx(recorder->compressor);
    buffer_t *buffers[] = {&recorder->changes, &recorder->turns,      &recorder->memories, &recorder->messages,
                           &recorder->raw,     &recorder->compressed, &recorder->block};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_release(buffers[i]);
    }
    arena_release(&recorder->arena);
    free(recorder->path);
    free(recorder);
    *self = NULL;
}
