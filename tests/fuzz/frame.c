/* A frame from an agent, and all that the broker and the world then do with it. */
#include "harness.h"

#include "broker/turns.h"
#include "ontology/bind.h"
#include "ontology/frame.h"

static void answer_with(arena_t *arena, const wire_done_t *done)
{
    production_t *production = fuzz_skirmish(arena);
    broker_t *broker = production->broker;
    problem_t problem;
    for (int tick = 0; tick < 2; tick++) {
        broker_begin_tick(broker);
        for (size_t i = 0; i < broker->called_count; i++) {
            broker_answer(broker, broker->called[i], done, &problem);
        }
        fuzz_finish_tick(broker);
        fuzz_require(production->plan.stage->audit(production->plan.world, &problem), &problem);
    }
    fuzz_play(production, 2);
    production_destroy(&production);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    frame_t frame;
    problem_t problem;
    if (frame_decode(&arena, (bytes_t){(const char *)data, size}, &frame, &problem)) {
        bind_checked(&arena, WIRE_HELLO_TYPE, &frame.fields, "", &problem);
        const wire_done_t *done = frame_is(&frame, WIRE_DONE_TYPE) ? turns_read_done(&arena, &frame, &problem) : NULL;
        if (done) {
            answer_with(&arena, done);
        }
    }
    arena_release(&arena);
    return 0;
}
