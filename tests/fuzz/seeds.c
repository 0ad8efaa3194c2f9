/* seeds FRAMES SNAPSHOTS: fills two folders with the binary seeds, made from the ontology's examples. */
#include "harness.h"

#include "common/file.h"
#include "common/yaml.h"
#include "ontology/bind.h"
#include "ontology/codec.h"
#include "ontology/describe.h"
#include "ontology/frame.h"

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
    save(arena, folder, arena_format(arena, "whole-%d", (int)broker->tick), buffer_bytes(&saved));
    save(arena, folder, arena_format(arena, "body-%d", (int)broker->tick), bound->body);
    buffer_release(&saved);
}

int main(int argc, char **argv)
{
    fuzz_require(argc == 3, &(problem_t){"usage: seeds FRAMES SNAPSHOTS"});
    arena_t arena = {0};
    production_t *production = fuzz_skirmish(&arena);
    const ontology_t *ontology = &production->plan.ontology;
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

    broker_t *broker = production->broker;
    while (broker->tick < 5) {
        broker_begin_tick(broker);
        for (size_t i = 0; i < broker->called_count; i++) {
            fuzz_require(broker_answer(broker, broker->called[i], &busy, &problem), &problem);
        }
        fuzz_finish_tick(broker);
        save_snapshot(&arena, argv[2], broker);
    }
    production_destroy(&production);
    arena_release(&arena);
    return 0;
}
