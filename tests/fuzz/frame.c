/* A frame from an agent, and all that the broker and the world then do with it, in the run of skirmish.yaml. */
#include "harness.h"

#include "broker/core/done.h"
#include "broker/core/outside.h"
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

/* Whatever the frame holds, the agent gets an outcome that its turn can carry. */
static void end_call_with(arena_t *arena, bytes_t outcome)
{
    muster_engine_t *engine = fuzz_engine(arena, "skirmish.yaml");
    broker_t *broker = engine->broker;
    outside_call_t call = {"key", "function", false};
    outside_open(broker, 0, &(message_t){.id = ++broker->messages, .content = outside_call_content(&call)});
    outside_answer(broker, broker->messages, outcome);
    fuzz_play(engine, 1);
    fuzz_require(broker->outside.count == 0, &(problem_t){"the call is still open"});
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
    if (unpack_is_frame(WIRE_OUTCOME_TYPE, encoded)) {
        unpacker_begin(&unpacker, &arena, encoded, UNPACK_LENIENT, &problem);
        unpack_frame(&unpacker, WIRE_OUTCOME_TYPE, "", NULL);
        end_call_with(&arena, encoded);
    }
    arena_release(&arena);
    return 0;
}
