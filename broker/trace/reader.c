#include "broker/trace/reader.h"

#include "broker/trace/block.h"
#include "broker/trace/changes.h"
#include "broker/trace/old_records.h"
#include "ontology/codec.h"
#include "ontology/content.h"
#include "ontology/message_codec.h"
#include "ontology/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

typedef struct {
    int64_t offset;
    int64_t tick;
    int64_t first_id;
} chunk_t;

struct trace {
    trace_facts_t facts;
    int descriptor;
    arena_t arena;
    trace_opening_t *opening;
    buffer_t agents; /* the opening's list, once there are arrivals */
    chunk_t *chunks;
    size_t chunk_count;
    size_t chunk_capacity;
    int64_t end; /* of the last record that counts */

    bool checks_seals;
    const seal_key_t *seal_key;

    int64_t offset;
    int64_t wanted_tick;
    int64_t next_id; /* of the first message from `offset` on; 0 unless a tick has just been read */
    trace_prelude_t prelude;
    ZSTD_DCtx *decompressor;
    buffer_t payload, raw;
    arena_t tick_arena;
    uint64_t values; /* that it holds */
    trace_record_t tick;
    buffer_t changes, turnovers, turns, memories, messages; /* the lists of `tick` */
};

static bool decompress(trace_t *self, const block_t *block)
{
    if (block->starts_chunk) {
        ZSTD_DCtx_reset(self->decompressor, ZSTD_reset_session_only);
    }
    ZSTD_inBuffer in = {self->payload.data, self->payload.size, 0};
    buffer_clear(&self->raw);
    for (bool full = true; full || in.pos < in.size;) {
        self->raw.data = alloc_reserve(self->raw.data, &self->raw.capacity, self->raw.size + ZSTD_DStreamOutSize(), 1);
        ZSTD_outBuffer out = {self->raw.data, self->raw.capacity, self->raw.size};
        if (ZSTD_isError(ZSTD_decompressStream(self->decompressor, &out, &in)) || out.pos > BLOCK_MAX_BYTES) {
            return false;
        }
        self->raw.size = out.pos;
        full = out.pos == out.size;
    }
    return true;
}

/* Reads the block at `offset` into `raw`, and moves past it. */
static bool inflate_block(trace_t *self, block_kind_t kind, block_t *block, problem_t *problem)
{
    self->facts.blocks_read++;
    bool is_whole = block_read(self->descriptor, self->offset, block, &self->payload);
    if (is_whole && block->kind == BLOCK_ARRIVALS) { /* they were read when the trace was opened */
        self->offset += BLOCK_HEADER_BYTES + (int64_t)block->size;
        is_whole = block_read(self->descriptor, self->offset, block, &self->payload);
    }
    if (!is_whole || block->kind != kind || !decompress(self, block)) {
        return problem_set(problem, "%s: the trace is %s at byte %" PRId64, self->facts.path,
                           kind == BLOCK_OPENING ? "cut short or corrupt before its first tick," : "corrupt",
                           self->offset);
    }
    self->offset += BLOCK_HEADER_BYTES + (int64_t)block->size;
    return true;
}

/* A decoded value takes some twenty times the byte that can encode it, and zstd packs 256 MiB of such bytes into a few
 * kilobytes. So values are counted before they are decoded. */
static bool check_values(uint64_t count, problem_t *problem)
{
    return count <= TRACE_MAX_VALUES || problem_set(problem, "more than %d values lie together", TRACE_MAX_VALUES);
}

/* The seal is of the changes as they are encoded, so a record that has any is also decoded to values. */
static bool check_seal(trace_t *self, const trace_record_t *record, problem_t *problem)
{
    if (!self->checks_seals || record->changes.count == 0) {
        return true;
    }
    value_t value;
    if (!codec_decode(&self->tick_arena, buffer_bytes(&self->raw), &value, problem)) {
        return false;
    }
    self->facts.has_unsealed_changes |= !changes_are_sealed(self->seal_key, &value);
    return true;
}

static void *bind_raw(trace_t *self, arena_t *arena, const type_t *type, problem_t *problem)
{
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, buffer_bytes(&self->raw), UNPACK_STRICT, problem);
    size_t most = TRACE_MAX_VALUES * sizeof(value_t);
    unpacker.room = unpacker.room < most ? unpacker.room : most;
    unpacker.fill_limit += TRACE_MAX_VALUES; /* every turn and memory leaves out a field */
    self->values += cursor_count_values(buffer_bytes(&self->raw));
    void *bound = check_values(self->values, problem) ? unpack_next(&unpacker, type, "") : NULL;
    if (bound && (cursor_left(&unpacker.cursor) == 0 || problem_set(problem, "bytes follow the block's value")) &&
        content_check_stored((content_t){type, bound}, "", problem) &&
        (type != TRACE_RECORD_TYPE || check_seal(self, bound, problem))) {
        return bound;
    }
    problem_write_prefix(problem, "%s: the trace is corrupt before byte %" PRId64 ": ", self->facts.path, self->offset);
    return NULL;
}

static void add_chunk(trace_t *self, chunk_t chunk)
{
    self->chunks = alloc_reserve(self->chunks, &self->chunk_capacity, self->chunk_count + 1, sizeof chunk);
    self->chunks[self->chunk_count++] = chunk;
}

static bool is_tick(const trace_t *self, int64_t tick)
{
    return tick >= self->facts.opening->first_tick && tick < INT64_MAX / 2;
}

/* Takes the block that is in `payload`. */
static bool take_arrivals(trace_t *self)
{
    trace_opening_t *opening = self->opening;
    buffer_assign(&self->raw, buffer_bytes(&self->payload));
    const trace_arrivals_t *arrivals = bind_raw(self, &self->arena, TRACE_ARRIVALS_TYPE, &(problem_t){{0}});
    if (!arrivals || (size_t)arrivals->first > opening->agents.count) {
        return false;
    }
    size_t size = sizeof *opening->agents.items;
    if (!self->agents.data) {
        buffer_append(&self->agents, opening->agents.items, opening->agents.count * size);
    }
    self->agents.size = (size_t)arrivals->first * size;
    buffer_append(&self->agents, arrivals->agents.items, arrivals->agents.count * size);
    opening->agents.items = (void *)self->agents.data;
    opening->agents.count = self->agents.size / size;
    opening->subjects.items = arrivals->subjects.items;
    opening->subjects.count = arrivals->subjects.count;
    opening->routine.items = arrivals->routine.items;
    opening->routine.count = arrivals->routine.count;
    return true;
}

static bool read_all_entries(trace_t *self, int64_t offset)
{
    block_t block;
    return block_read(self->descriptor, offset, &block, &self->payload) && block.kind == BLOCK_ARRIVALS &&
           take_arrivals(self);
}

static bool read_index(trace_t *self, int64_t file_size)
{
    block_t end;
    block_t index;
    if (!block_read(self->descriptor, file_size - BLOCK_HEADER_BYTES, &end, &self->payload) || end.kind != BLOCK_END ||
        !is_tick(self, end.tick) || !block_read(self->descriptor, end.link, &index, &self->payload) ||
        index.kind != BLOCK_INDEX) {
        return false;
    }
    for (size_t left = index.size / INDEX_ENTRY_BYTES; left-- > 0;) {
        const char *entry = self->payload.data + left * INDEX_ENTRY_BYTES;
        add_chunk(self, (chunk_t){block_number_at(entry), block_number_at(entry + 8), block_number_at(entry + 16)});
    }
    if (index.link && !read_all_entries(self, index.link)) {
        self->chunk_count = 0;
        return false;
    }
    self->end = index.link ? index.link : end.link;
    self->facts.last_tick = self->facts.end_tick = end.tick;
    return true;
}

/* A trace that was cut short has no index, so it is read through once. */
static void rebuild_index(trace_t *self)
{
    self->end = self->offset;
    self->facts.end_tick = self->facts.opening->first_tick;
    block_t block;
    for (int64_t offset = self->offset;
         block_read(self->descriptor, offset, &block, &self->payload) && is_tick(self, block.tick);) {
        if (block.kind != BLOCK_RECORD && (block.kind != BLOCK_ARRIVALS || !take_arrivals(self))) {
            break;
        }
        if (block.starts_chunk) {
            add_chunk(self, (chunk_t){offset, block.tick, block.first_id});
        }
        offset += BLOCK_HEADER_BYTES + (int64_t)block.size;
        if (block.ends_tick) {
            self->end = offset;
            self->facts.end_tick = block.tick + 1;
        }
    }
    self->facts.last_tick = self->facts.end_tick - 1;
}

static bool load(trace_t *self, problem_t *problem)
{
    const char *path = self->facts.path;
    struct stat status;
    self->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0) {
        return problem_set(problem, "cannot read %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return problem_set(problem, "%s: not a Muster trace, which is a regular file", path);
    }
    if (!block_read_head(self->descriptor, &self->offset, problem)) {
        return problem_prefix(problem, "%s: ", path);
    }
    self->facts.version = block_read_version(self->descriptor);
    self->facts.opening = self->opening = inflate_block(self, BLOCK_OPENING, &(block_t){0}, problem)
                                              ? bind_raw(self, &self->arena, TRACE_OPENING_TYPE, problem)
                                              : NULL;
    if (!self->facts.opening) {
        return false;
    }
    self->facts.size = status.st_size;
    self->facts.first_entries = self->opening->agents.count;
    self->facts.complete = read_index(self, status.st_size);
    if (!self->facts.complete) {
        rebuild_index(self);
    }
    self->facts.listing = listing_sort(&self->arena, self->opening->agents.items, self->opening->agents.count);
    return true;
}

trace_t *trace_open(const char *path, problem_t *problem)
{
    trace_t *self = alloc_zeroed(1, sizeof *self);
    self->facts.path = arena_string(&self->arena, path);
    self->decompressor = ZSTD_createDCtx();
    if (!self->decompressor) {
        alloc_failed();
    }
    if (!load(self, problem)) {
        trace_destroy(&self);
    }
    return self;
}

const trace_facts_t *trace_facts(const trace_t *self)
{
    return &self->facts;
}

void trace_check_seals(trace_t *self, const seal_key_t *key)
{
    self->checks_seals = true;
    self->seal_key = key;
}

void trace_describe_cut(const trace_t *self, problem_t *out)
{
    if (self->facts.last_tick < self->facts.opening->first_tick) {
        problem_write(out, "%s is cut short, and holds no whole tick", self->facts.path);
    } else {
        problem_write(out, "%s is cut short; its last whole tick is %" PRId64, self->facts.path, self->facts.last_tick);
    }
}

/* A chunk may begin in mid-tick, so this goes to the last that begins before both the tick and the id. */
static int64_t chunk_before(const trace_t *self, int64_t tick, int64_t id)
{
    size_t low = 0;
    for (size_t high = self->chunk_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        bool before = self->chunks[middle].tick < tick && self->chunks[middle].first_id <= id;
        *(before ? &low : &high) = middle;
    }
    return self->chunk_count ? self->chunks[low].offset : self->end;
}

static void move_to(trace_t *self, int64_t offset, int64_t wanted_tick)
{
    self->offset = offset;
    self->wanted_tick = wanted_tick;
    self->next_id = 0;
}

void trace_seek(trace_t *self, int64_t tick)
{
    move_to(self, chunk_before(self, tick, INT64_MAX), tick);
}

void trace_seek_keyframe(trace_t *self, int64_t tick)
{
    move_to(self, chunk_before(self, tick, INT64_MAX), 0);
}

void trace_seek_message(trace_t *self, int64_t id)
{
    int64_t chunk = chunk_before(self, INT64_MAX, id);
    bool lies_just_ahead = self->next_id > 0 && self->next_id <= id && chunk <= self->offset;
    if (!lies_just_ahead) {
        move_to(self, chunk, 0);
    }
}

#define JOIN_LIST(name) \
    (buffer_append(&self->name, part->name.items, part->name.count * sizeof *part->name.items), \
     self->tick.name.items = (void *)self->name.data, \
     self->tick.name.count = self->name.size / sizeof *part->name.items)

/* The scene is that of the last part, which shows what commands did before the tick began. */
static void join_part(trace_t *self, const trace_record_t *part, bool is_first)
{
    trace_record_t earlier = self->tick;
    self->tick = *part;
    if (is_first) {
        self->changes.size = self->turnovers.size = self->turns.size = self->memories.size = self->messages.size = 0;
        self->prelude.metrics_before = part->metrics;
    } else {
        self->tick.has_keyframe = earlier.has_keyframe;
        self->tick.keyframe = earlier.keyframe;
        self->tick.first_id = earlier.first_id;
    }
    self->prelude.memories = self->memories.size / sizeof *part->memories.items;
    self->prelude.turnovers = self->turnovers.size / sizeof *part->turnovers.items;
    JOIN_LIST(changes);
    JOIN_LIST(turnovers);
    JOIN_LIST(turns);
    JOIN_LIST(memories);
    JOIN_LIST(messages);
}

trace_result_t trace_next(trace_t *self, const trace_record_t **out, problem_t *problem)
{
    arena_reset(&self->tick_arena);
    self->values = 0;
    *out = &self->tick;
    self->next_id = 0;
    size_t total = 0;
    for (block_t block = {0}; self->offset < self->end && !(total > 0 && block.ends_tick);) {
        if (!inflate_block(self, BLOCK_RECORD, &block, problem)) {
            return TRACE_CORRUPT;
        }
        if (block.tick < self->wanted_tick) {
            continue;
        }
        trace_record_t *part = bind_raw(self, &self->tick_arena, TRACE_RECORD_TYPE, problem);
        if (!part) {
            return TRACE_CORRUPT;
        }
        old_record_upgrade(part, self->opening, &self->tick_arena);
        join_part(self, part, total == 0);
        total += self->raw.size;
        if (total > BLOCK_MAX_BYTES) {
            problem_write(problem, "%s: tick %" PRId64 " holds more than 256 MiB", self->facts.path, part->tick);
            return TRACE_CORRUPT;
        }
    }
    if (total == 0) {
        return TRACE_END;
    }
    self->next_id = self->tick.first_id + (int64_t)self->tick.messages.count;
    return TRACE_TICK;
}

const trace_prelude_t *trace_prelude(const trace_t *self)
{
    return &self->prelude;
}

bool trace_decode(const trace_t *self, arena_t *arena, bytes_t encoded, value_t *out, problem_t *problem)
{
    *out = value_map(NULL, 0);
    bool fits = encoded.size <= TRACE_MAX_VALUES || check_values(cursor_count_values(encoded), problem);
    return encoded.size == 0 || (fits && codec_decode(arena, encoded, out, problem)) ||
           problem_prefix(problem, "%s: the trace is corrupt: ", self->facts.path);
}

bool trace_decode_message(const trace_t *self, arena_t *arena, bytes_t encoded, message_t *out, value_t *whole,
                          problem_t *problem)
{
    return trace_decode(self, arena, encoded, whole, problem) &&
           (message_read(whole, out, problem) ||
            problem_prefix(problem, "%s: the trace is corrupt: ", self->facts.path));
}

void trace_destroy(trace_t **self)
{
    trace_t *trace = *self;
    if (!trace) {
        return;
    }
    if (trace->descriptor >= 0) {
        close(trace->descriptor);
    }
    ZSTD_freeDCtx(trace->decompressor);
    buffer_t *buffers[] = {&trace->payload,  &trace->raw,      &trace->changes, &trace->turns,
                           &trace->memories, &trace->messages, &trace->agents,  &trace->turnovers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_release(buffers[i]);
    }
    free(trace->chunks);
    arena_release(&trace->tick_arena);
    arena_release(&trace->arena);
    free(trace);
    *self = NULL;
}
