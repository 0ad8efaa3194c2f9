/* A frame from an agent, and all that the broker and the world then do with it, in the run of skirmish.yaml. */
#include "harness.h"

#include "broker/core/turns.h"
#include "environment/engine.h"
#include "ontology/frame.h"
#include "ontology/unpack.h"

#include <muster/bind.h>

static void answer_with(arena_t *arena, const wire_done_t *done)
{
    muster_engine_t *engine = fuzz_engine(arena, "skirmish.yaml");
    broker_t *broker = engine->broker;
    problem_t problem;
    for (int tick = 0; tick < 2; tick++) {
        broker_begin_tick(broker);
        for (size_t i = 0; i < broker->called.count; i++) {
            broker_answer(broker, broker->called.items[i], done, &problem);
        }
        fuzz_finish_tick(engine);
        fuzz_require(engine->plan.stage->audit(engine->plan.world, &problem), &problem);
    }
    fuzz_play(engine, 2);
    muster_engine_close(&engine);
}

/* Whatever the fast parser accepts, the slow one must accept too. */
static void unpack_with(arena_t *arena, bytes_t encoded, bool is_sound)
{
    muster_engine_t *engine = fuzz_engine(arena, "skirmish.yaml");
    broker_t *broker = engine->broker;
    broker_begin_tick(broker);
    response_t response;
    if (turns_unpack_done(broker, broker->called.items[0], 0, encoded, &response)) {
        fuzz_require(is_sound, &(problem_t){"an unsound answer was unpacked"});
        broker_accept(broker, broker->called.items[0], &response);
        fuzz_finish_tick(engine);
    }
    muster_engine_close(&engine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    frame_t frame;
    problem_t problem;
    bytes_t encoded = {(const char *)data, size};
    const wire_done_t *done = NULL;
    if (frame_decode(&arena, encoded, &frame, &problem)) {
        bind_checked(&arena, WIRE_HELLO_TYPE, &frame.fields, "", &problem);
        done = frame_is(&frame, WIRE_DONE_TYPE) ? turns_read_done(&arena, &frame, &problem) : NULL;
    }
    unpacker_t unpacker = unpacker_checking(&arena);
    unpack_frame(&unpacker, WIRE_ANSWERS_TYPE, encoded);
    if (done) {
        answer_with(&arena, done);
    }
    if (unpack_is_frame(WIRE_DONE_TYPE, encoded)) {
        unpack_with(&arena, encoded, done != NULL);
    }
    arena_release(&arena);
    return 0;
}
