/* An input is tried as a whole snapshot, and as a body under a valid checksum, which mutation alone never finds. */
#include "harness.h"

#include "broker/core/portable.h"
#include "environment/engine.h"

static void resume(bytes_t saved)
{
    arena_t arena = {0};
    problem_t problem;
    const saved_snapshot_t *read = snapshot_read(&arena, saved, NULL, &problem);
    saved_snapshot_t snapshot = read ? *read : (saved_snapshot_t){0};
    portable_restore_snapshot(&arena, "fuzz.snapshot", &snapshot);
    muster_engine_t *engine = read ? engine_resume(fuzz_world(&snapshot.scenario), &snapshot, &problem) : NULL;
    if (engine) {
        fuzz_play(engine, 3);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t input = {(const char *)data, size};
    resume(input);
    buffer_t wrapped = {0};
    snapshot_wrap(input, NULL, &wrapped);
    resume(buffer_bytes(&wrapped));
    buffer_release(&wrapped);
    return 0;
}
