/* An input is tried as a whole file of `run --checkpoint`, and as one entry of its journal under a valid checksum,
 * which mutation alone never finds. The snapshot in such a file has a target of its own. */
#include "harness.h"

#include "broker/core/done.h"
#include "broker/core/events.h"
#include "environment/engine.h"
#include "environment/resumption.h"

#include <endian.h>
#include <muster/bind.h>
#include <xxhash.h>

static const char path[] = "fuzz.checkpoint";

/* As a recovery would, if the entry's moment had come. */
static void apply(muster_engine_t *engine, const journal_entry_t *entry)
{
    broker_t *broker = engine->broker;
    problem_t problem;
    if (entry->has_fault) {
        broker_add_fault(broker, &entry->fault);
    }
    if (entry->has_event && event_apply(broker, &entry->event, &problem)) {
        broker_begin_delivery(broker);
        fuzz_finish_tick(engine);
    }
    if (entry->has_outcome_of) {
        outside_answer(broker, entry->outcome_of, entry->answer);
    }
    if (entry->answer_of) {
        broker_begin_tick(broker);
        size_t agent = cast_index(&broker->plan->roster, entry->answer_of);
        if (agent != NOBODY && broker->agents[agent].turn == TURN_AWAITED) {
            broker_answer(broker, agent, entry->answer, &problem);
        }
        fuzz_finish_tick(engine);
    }
}

static void resume(bytes_t file)
{
    arena_t arena = {0};
    problem_t problem;
    checkpoint_file_t parts;
    resumption_t resumption = {0};
    const saved_snapshot_t *snapshot =
        checkpoint_file_open(file, &parts, &problem) ? snapshot_read(&arena, parts.snapshot, NULL, &problem) : NULL;
    bool is_read = snapshot && resumption_read(&resumption, &arena, path, file, &parts, snapshot, NULL, &problem);
    muster_engine_t *engine = is_read ? engine_resume(fuzz_world(&snapshot->scenario), snapshot, &problem) : NULL;
    for (size_t i = 0; engine && i < resumption.journal.count; i++) {
        buffer_t again = {0};
        checkpoint_file_add_entry(&again, path, &engine->plan, 0, resumption.journal.items[i]);
        buffer_release(&again);
        apply(engine, resumption.journal.items[i]);
    }
    if (engine) {
        fuzz_play(engine, 1);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
}

static uint64_t write_start(buffer_t *out)
{
    arena_t arena = {0};
    muster_engine_t *engine = fuzz_engine(&arena, "skirmish.yaml");
    value_t extra = lift_content(&arena, journal_extra_content(&(journal_extra_t){0}));
    checkpoint_file_begin(out);
    snapshot_write(engine->broker, &extra, out);
    muster_engine_close(&engine);
    arena_release(&arena);
    return checkpoint_file_end_snapshot(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static buffer_t file;
    static size_t start;
    static uint64_t salt;
    if (start == 0) {
        salt = write_start(&file);
        start = file.size;
    }
    resume((bytes_t){(const char *)data, size});
    const uint64_t header[] = {htole64(size), htole64(XXH3_64bits_withSeed(data, size, salt))};
    file.size = start;
    buffer_append(&file, header, sizeof header);
    buffer_append(&file, data, size);
    resume(buffer_bytes(&file));
    return 0;
}
