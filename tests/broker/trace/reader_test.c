#include "broker/sniffer/causes.h"
#include "broker/trace/block.h"
#include "broker/trace/recorder.h"
#include "ontology/codec.h"
#include "support/parlour.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

enum { CHUNK_RECORDS = 128 };

typedef struct {
    int descriptor;
    char path[32];
    off_t size;
} sample_t;

static void record_message(void *recorder, envelope_t *envelope, const value_t *notes)
{
    (void)notes;
    recorder_add_message(recorder, envelope_bytes(envelope));
}

static void record_turn(void *recorder, size_t agent)
{
    recorder_add_turn(recorder, agent);
}

static scene_t empty_scene(void *world, arena_t *scratch)
{
    (void)world, (void)scratch;
    return (scene_t){0};
}

/* Tick T has message T + 1, from ann to bob. Bob is down until the last tick, and then reads them all. */
static sample_t record(int64_t ticks, off_t *tick_ends)
{
    sample_t sample = {.descriptor = memfd_create("trace", 0)};
    snprintf(sample.path, sizeof sample.path, "/proc/self/fd/%d", sample.descriptor);
    rehearsal_t *run = parlour_open("agents: {ann: {role: guest, settings: {greets: bob, nap: 1}},\n"
                                    "         bob: {role: guest, settings: {greets: ann, nap: 1}}}\n");
    stage_t stage = *run->engine->plan.stage;
    stage.scene = empty_scene;
    run->engine->plan.stage = &stage;
    rehearsal_apply(run, "{kill: bob}");
    problem_t problem;
    recorder_t *recorder = recorder_open(sample.path, run->engine->broker, (trace_place_t){0}, &problem);
    run->engine->broker->observer = (observer_t){.message = record_message, .turn = record_turn, .context = recorder};
    for (int64_t tick = 0; tick < ticks; tick++) {
        if (tick == ticks - 1) {
            rehearsal_apply(run, "{restart: bob}");
        }
        rehearsal_run(run, 1);
        ck_assert(recorder_flush(recorder, &problem));
        if (tick_ends) {
            tick_ends[tick] = recorder_place(recorder).size;
        }
    }
    ck_assert(recorder_finish(recorder, &problem));
    sample.size = recorder_place(recorder).size;
    recorder_destroy(&recorder);
    rehearsal_destroy(&run);
    return sample;
}

/* How many ticks that ended can be read, or -1 if the trace is refused or found corrupt. */
static int64_t count_ticks(const sample_t *sample, bool *complete)
{
    problem_t problem;
    trace_t *trace = trace_open(sample->path, &problem);
    int64_t count = 0;
    trace_result_t result = TRACE_CORRUPT;
    for (const trace_record_t *tick = NULL; trace && (result = trace_next(trace, &tick, &problem)) == TRACE_TICK;) {
        count += tick->has_next_digest;
    }
    *complete = trace && trace_facts(trace)->complete;
    trace_destroy(&trace);
    return result == TRACE_END ? count : -1;
}

START_TEST(every_cut_leaves_the_whole_ticks_before_it)
{
    enum { TICKS = 3 };
    off_t ends[TICKS];
    sample_t sample = record(TICKS, ends);
    int64_t whole = TICKS;
    for (off_t size = sample.size; size >= 0; size--) {
        ck_assert_int_eq(ftruncate(sample.descriptor, size), 0);
        whole -= whole > 0 && size < ends[whole - 1];
        bool complete = false;
        int64_t count = count_ticks(&sample, &complete);
        ck_assert_msg(count == whole || (whole == 0 && count == -1), "%d ticks in %d bytes", (int)count, (int)size);
        ck_assert(complete == (size == sample.size));
    }
}
END_TEST

START_TEST(no_flipped_byte_of_a_block_goes_unnoticed)
{
    sample_t sample = record(2, NULL);
    int64_t at = 0;
    ck_assert(block_read_head(sample.descriptor, &at, &(problem_t){{0}}));
    for (; at < sample.size; at++) {
        char byte = 0;
        bool complete = false;
        ck_assert_int_eq(pread(sample.descriptor, &byte, 1, at), 1);
        ck_assert_int_eq(pwrite(sample.descriptor, &(char){byte ^ 0x40}, 1, at), 1);
        ck_assert_msg(count_ticks(&sample, &complete) == -1 || !complete, "byte %d", (int)at);
        ck_assert_int_eq(pwrite(sample.descriptor, &byte, 1, at), 1);
    }
}
END_TEST

START_TEST(a_seek_reads_one_chunk_wherever_it_goes)
{
    enum { TICKS = 4 * CHUNK_RECORDS + 10 };
    sample_t sample = record(TICKS, NULL);
    problem_t problem;
    for (int cut = 0; cut < 2; cut++) {
        ck_assert_int_eq(ftruncate(sample.descriptor, sample.size - cut), 0);
        trace_t *trace = trace_open(sample.path, &problem);
        const trace_record_t *tick = NULL;
        for (int64_t wanted = TICKS - 1; wanted >= 0; wanted -= (wanted + 1) % CHUNK_RECORDS < 3 ? 1 : 2) {
            size_t before = trace_facts(trace)->blocks_read;
            trace_seek(trace, wanted);
            ck_assert(trace_next(trace, &tick, &problem) == TRACE_TICK);
            ck_assert_int_eq(tick->tick, wanted);
            ck_assert_uint_le(trace_facts(trace)->blocks_read - before, CHUNK_RECORDS + 1);
        }
        trace_destroy(&trace);
    }
}
END_TEST

START_TEST(the_cause_in_a_long_inbox_is_found_in_one_pass)
{
    enum { TICKS = 2 * CHUNK_RECORDS + 10 };
    sample_t sample = record(TICKS, NULL);
    problem_t problem;
    arena_t arena = {0};
    causes_t chain;
    trace_t *trace = trace_open(sample.path, &problem);
    ck_assert_msg(causes_find(trace, &arena, TICKS + 1, 2, &chain, &problem), "%s", problem.text);
    ck_assert_str_eq(chain.items[1].message.sender, "bob");
    ck_assert_uint_eq(chain.items[1].inbox.count, TICKS - 1);
    ck_assert_int_eq(chain.items[0].message.id, TICKS - 1);
    ck_assert_uint_le(trace_facts(trace)->blocks_read, (size_t)2 * TICKS);
    trace_destroy(&trace);
    arena_release(&arena);
}
END_TEST

START_TEST(a_small_block_of_too_many_values_is_refused)
{
    off_t end = 0;
    sample_t sample = record(1, &end);
    buffer_t raw = {0};
    codec_begin_list(&raw, TRACE_MAX_VALUES + 1);
    char *zeros = calloc(TRACE_MAX_VALUES + 1, 1);
    buffer_append(&raw, zeros, TRACE_MAX_VALUES + 1);
    buffer_t block = {0};
    block_write(&block, (block_t){.kind = BLOCK_RECORD, .starts_chunk = true, .ends_tick = true, .tick = 1},
                (bytes_t){zeros, ZSTD_compress(zeros, TRACE_MAX_VALUES, raw.data, raw.size, 1)});
    ck_assert_int_eq(ftruncate(sample.descriptor, end), 0);
    ck_assert_int_eq(pwrite(sample.descriptor, block.data, block.size, end), block.size);
    problem_t problem;
    trace_t *trace = trace_open(sample.path, &problem);
    trace_seek(trace, 1);
    ck_assert(trace_next(trace, &(const trace_record_t *){NULL}, &problem) == TRACE_CORRUPT);
    assert_contains(problem.text, "more than 16777216 values");
    trace_destroy(&trace);
    buffer_release(&block);
    buffer_release(&raw);
    free(zeros);
}
END_TEST

UNIT_TESTS(every_cut_leaves_the_whole_ticks_before_it, no_flipped_byte_of_a_block_goes_unnoticed,
           a_seek_reads_one_chunk_wherever_it_goes, the_cause_in_a_long_inbox_is_found_in_one_pass,
           a_small_block_of_too_many_values_is_refused)
