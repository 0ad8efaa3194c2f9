/* An input is cut into blocks at FUZZ_BLOCK, and each is compressed under a valid checksum, which mutation alone never
 * finds. The result is read as `sniff`, `why`, `inspect`, `view`, `export`, `diff` and `replay-agent` would read it. */
#include "harness.h"

#include "broker/sniffer/causes.h"
#include "broker/sniffer/diagram.h"
#include "broker/sniffer/tally.h"
#include "broker/sniffer/transcript.h"
#include "broker/trace/block.h"
#include "broker/trace/diff.h"
#include "broker/trace/turn_reader.h"
#include "environment/engine.h"
#include "ontology/codec.h"
#include "viewer/playback.h"

#include <muster/file.h>
#include <muster/json.h>
#include <muster/table.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

static void add_compressed(arena_t *arena, buffer_t *file, block_t block, bytes_t raw)
{
    size_t room = ZSTD_compressBound(raw.size);
    char *packed = ARENA_NEW(arena, char, room);
    block_write(file, block, (bytes_t){packed, ZSTD_compress(packed, room, raw.data, raw.size, -50)});
}

/* The input's own bytes come first in the index, so that it can lie. */
static void add_index(buffer_t *file, bytes_t lies, const buffer_t *chunks, int64_t tick)
{
    buffer_t index = {0};
    buffer_append(&index, lies.data, lies.size);
    for (size_t left = chunks->size; left > 0; left -= INDEX_ENTRY_BYTES) {
        buffer_append(&index, chunks->data + left - INDEX_ENTRY_BYTES, INDEX_ENTRY_BYTES);
    }
    block_t end = {.kind = BLOCK_END, .tick = tick, .link = (int64_t)file->size};
    block_write(file, (block_t){.kind = BLOCK_INDEX}, buffer_bytes(&index));
    block_write(file, end, (bytes_t){0});
    buffer_release(&index);
}

static void wrap(arena_t *arena, bytes_t input, buffer_t *file)
{
    const size_t mark = strlen(FUZZ_BLOCK);
    buffer_t chunks = {0};
    block_t block = {.kind = BLOCK_OPENING};
    block_write_head(file);
    while (input.size > mark) {
        char flags = input.data[mark];
        bytes_t rest = {input.data + mark + 1, input.size - mark - 1};
        const char *next = memmem(rest.data, rest.size, FUZZ_BLOCK, mark);
        bytes_t raw = {rest.data, next ? (size_t)(next - rest.data) : rest.size};
        input = (bytes_t){raw.data + raw.size, rest.size - raw.size};
        if (flags & FUZZ_IS_INDEX) {
            add_index(file, raw, &chunks, block.tick);
            continue;
        }
        value_t record = {0};
        codec_decode(arena, raw, &record, &(problem_t){{0}});
        block.starts_chunk = flags & FUZZ_STARTS_CHUNK;
        block.ends_tick = flags & FUZZ_ENDS_TICK;
        block.tick = value_int_or(value_get(&record, "tick"), block.tick);
        block.first_id = value_int_or(value_get(&record, "first_id"), block.first_id);
        if (block.starts_chunk && block.kind == BLOCK_RECORD) {
            block_add_number(&chunks, (int64_t)file->size);
            block_add_number(&chunks, block.tick);
            block_add_number(&chunks, block.first_id);
        }
        add_compressed(arena, file, block, raw);
        block.kind = BLOCK_RECORD;
    }
    buffer_release(&chunks);
}

/* Returns the last id. */
static int64_t sniff(trace_t *trace, arena_t *arena)
{
    const trace_opening_t *opening = trace_facts(trace)->opening;
    transcript_t transcript = {.folded_subjects = {opening->routine.items, opening->routine.count}};
    diagram_t diagram = {0};
    tally_t tally = {0};
    problem_t problem;
    message_t message = {0};
    value_t whole;
    for (const trace_record_t *record = NULL; trace_next(trace, &record, &problem) == TRACE_TICK;) {
        for (size_t i = 0; i < record->messages.count; i++) {
            if (trace_decode_message(trace, arena, record->messages.items[i], &message, &whole, &problem)) {
                transcript_add(&transcript, &message, &whole);
                diagram_add(&diagram, &message, &whole, &transcript.out);
                tally_add(&tally, &message);
            }
        }
    }
    transcript_unfold(&transcript);
    fuzz_require_harmless(&transcript.out, NULL);
    tally_value(&tally, arena);
    tally_release(&tally);
    diagram_release(&diagram);
    transcript_release(&transcript);
    return message.id;
}

static void view(trace_t *trace, arena_t *arena)
{
    static const char *const routes[] = {"GET /api/run",    "GET /api/ticks",   "GET /api/agent",
                                         "GET /api/levels", "GET /api/metrics", "GET /api/changes"};
    const value_t query[] = {value_string("count"), value_string("3"), value_string("name"), value_string("blue")};
    buffer_t json = {0};
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++) {
        site_request_t request = {routes[i], value_map(query, 2), {0}, arena, &(problem_t){{0}}};
        value_t result;
        if (playback_api(trace, &request, &result) == HTTP_OK) {
            json_write(&json, &result);
        }
    }
    buffer_release(&json);
}

/* As `export` and Python's Trace do. */
static void tabulate(const char *path, muster_table_kind_t kind, arena_t *arena)
{
    problem_t problem;
    muster_trace_t *trace = muster_trace_open(path, &problem);
    muster_table_t *table = muster_table_new(kind);
    bool is_over = !trace || !muster_trace_select(trace, table, NULL, &problem);
    while (!is_over && muster_trace_read(trace, &is_over, &problem)) {
    }
    for (size_t i = 0; i < muster_table_column_count(table); i++) {
        muster_column_t column = muster_table_column(table, i);
        for (size_t row = 0; row < muster_table_row_count(table); row++) {
            fuzz_require(column.kinds[row] != VALUE_STRING ||
                             (size_t)column.cells[row].integer < muster_table_code_count(table),
                         &(problem_t){"a cell has an unknown code"});
        }
    }
    for (size_t code = 0; code < muster_table_code_count(table); code++) {
        muster_table_decode(table, (int64_t)code, arena, &(value_t){0}, &problem);
    }
    muster_table_destroy(&table);
    muster_trace_close(&trace);
}

/* With the recording that the seeds were made from. */
static void compare(const char *path, arena_t *arena)
{
    problem_t problem;
    trace_t *traces[] = {trace_open(path, &problem), trace_open(FUZZ_FILES "/recorded.trace", &problem)};
    fuzz_require(traces[0] && traces[1], &problem);
    diff_traces(arena, traces, (const char *[]){"in one", "in the other"}, &(diff_t){0}, &problem);
    trace_destroy(&traces[0]);
    trace_destroy(&traces[1]);
}

static void read_turns(const char *path, arena_t *arena)
{
    problem_t problem;
    muster_engine_t *engine = fuzz_engine(arena, "skirmish.yaml");
    const char *name = arena_string(arena, broker_name(engine->broker, 0));
    turn_reader_t *reader = turn_reader_open(path, engine->broker, name, &problem);
    while (reader && turn_reader_next(reader, INT64_MAX, &(recorded_turn_t){0}, &problem) == TRACE_TICK) {
    }
    turn_reader_destroy(&reader);
    muster_engine_close(&engine);
}

/* All of them would make each input several times as slow. */
static void read_as_one_command(trace_t *trace, size_t choice, arena_t *arena)
{
    const char *path = trace_facts(trace)->path;
    switch (choice % 5) {
    case 0:
        for (int64_t last = sniff(trace, arena), id = last; id > 0 && id > last - 4; id--) {
            causes_find(trace, arena, id, 4, &(causes_t){0}, &(problem_t){{0}});
        }
        break;
    case 1:
        view(trace, arena);
        break;
    case 2:
        tabulate(path, (muster_table_kind_t)(choice % 3), arena);
        break;
    case 3:
        compare(path, arena);
        break;
    default:
        read_turns(path, arena);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    buffer_t file = {0};
    problem_t problem = {"cannot write a file in memory"};
    wrap(&arena, (bytes_t){(const char *)data, size}, &file);
    int descriptor = memfd_create("trace", 0);
    fuzz_require(file_write_all(descriptor, buffer_bytes(&file)), &problem);
    const char *path = arena_format(&arena, "/proc/self/fd/%d", descriptor);
    trace_t *trace = trace_open(path, &problem);
    if (trace) {
        trace_check_seals(trace, NULL);
        read_as_one_command(trace, size, &arena);
    }
    trace_destroy(&trace);
    close(descriptor);
    buffer_release(&file);
    arena_release(&arena);
    return 0;
}
