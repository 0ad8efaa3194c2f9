/* A frame from an agent, and all that the broker and the world then do with it, in the run of skirmish.yaml. */
#include "harness.h"

#include "broker/core/done.h"
#include "environment/engine.h"
#include "ontology/frame.h"
#include "ontology/unpack.h"

#include <muster/bind.h>

static void answer_with(arena_t *arena, bytes_t done)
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    frame_t frame;
    problem_t problem;
    bytes_t encoded = {(const char *)data, size};
    if (frame_decode(&arena, encoded, &frame, &problem)) {
        bind_checked(&arena, WIRE_HELLO_TYPE, &frame.fields, "", &problem);
    }
    unpacker_t unpacker;
    unpacker_begin(&unpacker, &arena, encoded, UNPACK_STRICT, &problem);
    const wire_answers_t *answers = unpack_frame(&unpacker, WIRE_ANSWERS_TYPE, "", NULL);
    if (answers) {
        content_check(wire_answers_content(answers), "", NULL, &problem);
    }
    if (unpack_is_frame(WIRE_DONE_TYPE, encoded)) {
        done_to_values(&arena, encoded, &problem);
        answer_with(&arena, encoded);
    }
    arena_release(&arena);
    return 0;
}
