/* seeds FRAMES SNAPSHOTS TRACES: fills three folders with the binary seeds, made from the ontology's examples. */
#include "common/file.h"
#include "harness.h"

#include "broker/core/outbox.h"
#include "broker/trace/reader.h"
#include "broker/trace/recorder.h"
#include "common/yaml.h"
#include "ontology/codec.h"
#include "ontology/describe.h"
#include "ontology/frame.h"

#include <muster/bind.h>
#include <unistd.h>

static const char busy_outbox[] =
    "[{performative: subscribe, receiver: environment, subject: subscription, content: {topic: neighbourhood}},"
    " {performative: request, receiver: environment, subject: claim, content: {goal: flag}, conversation: c},"
    " {performative: request, receiver: environment, subject: move, content: {route: [1, 2]}},"
    " {performative: inform, receiver: environment, subject: report, content: {name: n, value: 1}},"
    " {performative: inform, receiver: 'team:red', subject: rumour, content: {text: hi}, in_reply_to: 1}]";

static void save(arena_t *arena, const char *folder, const char *name, bytes_t content)
{
    problem_t problem;
    fuzz_require(file_replace(path_join(arena, folder, name), content, FILE_SCRATCH, &problem), &problem);
}

static void save_frame(arena_t *arena, const char *folder, const char *name, content_t content)
{
    buffer_t encoded = {0};
    frame_encode(&encoded, content);
    save(arena, folder, name, buffer_bytes(&encoded));
    buffer_release(&encoded);
}

static void save_examples(arena_t *arena, const char *folder, const type_t *concept)
{
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (!type_carried_by(concept, (performative_t)i)) {
            continue;
        }
        wire_outgoing_t outgoing = {performative_name((performative_t)i), ENVIRONMENT_NAME, concept->name,
                                    describe_example(arena, concept)};
        value_t outbox[2] = {lift_content(arena, wire_outgoing_content(&outgoing))};
        outgoing.receiver = "all";
        outbox[1] = lift_content(arena, wire_outgoing_content(&outgoing));
        save_frame(arena, folder, arena_format(arena, "%s-%s", outgoing.performative, concept->name),
                   wire_done_content(&(wire_done_t){.outbox = value_list(outbox, 2)}));
    }
}

static void save_snapshot(arena_t *arena, const char *folder, const broker_t *broker)
{
    buffer_t saved = {0};
    snapshot_write(broker, NULL, &saved);
    value_t wrapper;
    problem_t problem;
    fuzz_require(codec_decode(arena, buffer_bytes(&saved), &wrapper, &problem), &problem);
    const saved_wrapper_t *bound = bind_value(arena, SAVED_WRAPPER_TYPE, &wrapper);
    const char *name = arena_format(arena, "%s-%d", broker->plan->scenario->world, (int)broker->tick);
    save(arena, folder, arena_format(arena, "whole-%s", name), buffer_bytes(&saved));
    save(arena, folder, arena_format(arena, "body-%s", name), bound->body);
    buffer_release(&saved);
}

/* Before the stroke, and while the balls roll. */
static void save_billiards(arena_t *arena, const char *folder)
{
    static const char *const moves[][2] = {
        {"referee", "[{performative: inform, receiver: environment, subject: verdict, content: {stroke: 0}}]"},
        {"white",
         "[{performative: request, receiver: environment, subject: stroke, content: {angle_deg: 3, speed: 6}}]"},
    };
    muster_engine_t *engine = fuzz_engine(arena, "billiards.yaml");
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        value_t outbox;
        problem_t problem;
        fuzz_require(yaml_read_flag(arena, moves[i][1], "outbox", &outbox, &problem), &problem);
        outbox_post(engine->broker, cast_index(&engine->plan.roster, moves[i][0]), &outbox);
        fuzz_play(engine, 20);
        save_snapshot(arena, folder, engine->broker);
    }
    muster_engine_close(&engine);
}

static void record_message(void *recorder, const message_t *message, bytes_t annotated)
{
    (void)message;
    recorder_add_message(recorder, annotated);
}

static void record_turn(void *recorder, size_t member)
{
    recorder_add_turn(recorder, member);
}

static void record_memory(void *recorder, size_t member)
{
    recorder_add_memory(recorder, member);
}

static void add_block(arena_t *arena, buffer_t *out, int flags, content_t content)
{
    value_t value = lift_content(arena, content);
    buffer_format(out, FUZZ_BLOCK "%c", flags);
    codec_encode(out, &value);
}

/* Replaces a recorded trace by seeds without and with an index. The snapshot has a target of its own. */
static void unwrap_trace(arena_t *arena, const char *folder, const char *path)
{
    problem_t problem;
    trace_t *trace = trace_open(path, &problem);
    fuzz_require(trace && unlink(path) == 0, &problem);
    trace_opening_t opening = *trace_facts(trace)->opening;
    opening.snapshot.size = opening.scenery.size = 0;
    buffer_t seed = {0};
    add_block(arena, &seed, FUZZ_STARTS_CHUNK, trace_opening_content(&opening));
    for (const trace_record_t *record = NULL; trace_next(trace, &record, &problem) == TRACE_TICK;) {
        add_block(arena, &seed, FUZZ_ENDS_TICK | (record->tick % 2 ? 0 : FUZZ_STARTS_CHUNK),
                  trace_record_content(record));
        save(arena, folder, arena_format(arena, "cut-%d", (int)record->tick), buffer_bytes(&seed));
    }
    buffer_format(&seed, FUZZ_BLOCK "%c", FUZZ_IS_INDEX);
    save(arena, folder, "whole", buffer_bytes(&seed));
    buffer_release(&seed);
    trace_destroy(&trace);
}

int main(int argc, char **argv)
{
    fuzz_require(argc == 4, &(problem_t){"usage: seeds FRAMES SNAPSHOTS TRACES"});
    arena_t arena = {0};
    muster_engine_t *engine = fuzz_skirmish(&arena);
    const ontology_t *ontology = &engine->plan.ontology;
    for (size_t i = 0; i < ontology->count; i++) {
        for (size_t j = 0; j < ontology->vocabularies[i]->count; j++) {
            save_examples(&arena, argv[1], ontology->vocabularies[i]->types[j]);
        }
    }
    problem_t problem;
    wire_done_t busy = {.has_memory = true, .has_wake = true};
    fuzz_require(yaml_read_flag(&arena, busy_outbox, "outbox", &busy.outbox, &problem) &&
                     yaml_read_flag(&arena, "{seen: [1, 2.5, x]}", "memory", &busy.memory, &problem),
                 &problem);
    save_frame(&arena, argv[1], "busy", wire_done_content(&busy));
    save_frame(&arena, argv[1], "hello", wire_hello_content(&(wire_hello_t){PROTOCOL_VERSION, "blue", "token", 1}));

    broker_t *broker = engine->broker;
    const char *trace = path_join(&arena, argv[3], "recorded");
    recorder_t *recorder = recorder_open(trace, broker, (trace_place_t){0}, &problem);
    fuzz_require(recorder, &problem);
    broker->observer =
        (observer_t){.message = record_message, .turn = record_turn, .memory = record_memory, .context = recorder};
    while (broker->tick < 5) {
        broker_begin_tick(broker);
        for (size_t i = 0; i < broker->called_count; i++) {
            fuzz_require(broker_answer(broker, broker->called[i], &busy, &problem), &problem);
        }
        fuzz_finish_tick(broker);
        save_snapshot(&arena, argv[2], broker);
        fuzz_require(recorder_flush(recorder, &problem), &problem);
    }
    recorder_destroy(&recorder);
    unwrap_trace(&arena, argv[3], trace);
    muster_engine_close(&engine);
    save_billiards(&arena, argv[2]);
    arena_release(&arena);
    return 0;
}
