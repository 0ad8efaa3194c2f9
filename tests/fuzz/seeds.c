/* Writes binary seeds into CORPUS/frame, CORPUS/snapshot and CORPUS/trace, from a scenario among the seed files:
 *
 *   seeds busy SCENARIO CORPUS MESSAGES            a frame for each concept, and a run in which every agent keeps
 *                                                  sending MESSAGES, which are YAML maps with commas between them
 *   seeds moves SCENARIO CORPUS [AGENT OUTBOX]...  a snapshot from 20 ticks after each move */
#include "harness.h"

#include "broker/core/done.h"
#include "broker/core/outbox.h"
#include "broker/server/checkpoint_file.h"
#include "broker/trace/reader.h"
#include "broker/trace/recorder.h"
#include "common/file.h"
#include "common/yaml.h"
#include "environment/engine.h"
#include "ontology/codec.h"
#include "ontology/describe.h"
#include "ontology/frame.h"

#include <muster/bind.h>
#include <unistd.h>

static const char core_messages[] =
    "{performative: inform, receiver: environment, subject: report, content: {name: n, value: 1}},"
    " {performative: inform, receiver: 'team:red', subject: rumour, content: {text: hi}, in_reply_to: 1}";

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

static void save_examples(arena_t *arena, const char *folder, const char *world, const type_t *concept, value_t example)
{
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (!type_carried_by(concept, (performative_t)i)) {
            continue;
        }
        wire_outgoing_t outgoing = {performative_name((performative_t)i), ENVIRONMENT_NAME, concept->name, example};
        value_t outbox[3] = {lift_content(arena, wire_outgoing_content(&outgoing))};
        outgoing.receiver = "all";
        outgoing.protocol = FIPA_REQUEST;
        outgoing.has_reply_by = true;
        outgoing.reply_by = 5;
        outbox[1] = lift_content(arena, wire_outgoing_content(&outgoing));
        wire_outgoing_t query = {"query-ref", ENVIRONMENT_NAME, MAIL_RECEIPT_TYPE->name, value_map(NULL, 0)};
        outbox[2] = lift_content(arena, wire_outgoing_content(&query));
        save_frame(arena, folder, arena_format(arena, "%s-%s-%s", world, outgoing.performative, concept->name),
                   wire_done_content(&(wire_done_t){.outbox = value_list(outbox, COUNT_OF(outbox))}));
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

/* A whole file, and each of its entries alone. */
static void save_checkpoint(arena_t *arena, const char *folder, const broker_t *broker, bytes_t answer)
{
    const char *agent = broker_name(broker, 0);
    event_t add = {.has_add = true, .add = {.items = &(agent_entry_t){.role = "clerk"}, .count = 1}};
    add.add.names = (const char *[]){"late"};
    journal_entry_t entries[] = {{.id = "a", .has_event = true, .event = {.kill = agent}},
                                 {.answer_of = agent, .answer = answer, .in_round = true},
                                 {.has_event = true, .event = add},
                                 {.has_fault = true, .fault = {FAULT_KIND_AGENT_DOWN, agent, 1, "down"}},
                                 {.has_speed = true, .speed = 2, .has_hold_at = true, .has_digest = true}};
    const char *world = broker->plan->scenario->world;
    buffer_t file = {0};
    value_t extra = lift_content(arena, journal_extra_content(&(journal_extra_t){0}));
    checkpoint_file_begin(&file);
    snapshot_write(broker, &extra, &file);
    uint64_t salt = checkpoint_file_end_snapshot(&file);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        entries[i].sequence = 1;
        entries[i].tick = broker->tick;
        save_frame(arena, folder, arena_format(arena, "%s-entry-%zu", world, i), journal_entry_content(&entries[i]));
        entries[i].sequence += (int64_t)i;
        records_add_entry(&file, salt, &entries[i]);
        records_add_mark(&file, salt, file.size);
    }
    save(arena, folder, arena_format(arena, "%s-whole", world), buffer_bytes(&file));
    buffer_release(&file);
}

static void save_moves(arena_t *arena, muster_engine_t *engine, const char *corpus, char **moves)
{
    for (; moves[0] && moves[1]; moves += 2) {
        size_t agent = 0;
        value_t outbox = {0};
        problem_t problem;
        fuzz_require(roster_find(&engine->plan.roster, moves[0], &agent, &problem) &&
                         yaml_read_flag(arena, moves[1], "outbox", &outbox, &problem),
                     &problem);
        buffer_t encoded = {0};
        for (size_t i = 0; i < outbox.count; i++) {
            codec_encode(&encoded, &outbox.items[i]);
        }
        cursor_t cursor = cursor_over(buffer_bytes(&encoded));
        drafts_t drafts = {&engine->plan, arena, moves[0]};
        fuzz_require(drafts_read(&drafts, &cursor, outbox.count, &problem), &problem);
        outbox_post(engine->broker, agent, &drafts.response);
        buffer_release(&encoded);
        fuzz_play(engine, 20);
        save_snapshot(arena, path_join(arena, corpus, "snapshot"), engine->broker);
    }
}

static void record_message(void *recorder, envelope_t *envelope, const value_t *notes)
{
    (void)notes;
    recorder_add_message(recorder, envelope_bytes(envelope));
}

static void record_turn(void *recorder, size_t agent)
{
    recorder_add_turn(recorder, agent);
}

static void record_memory(void *recorder, size_t agent)
{
    recorder_add_memory(recorder, agent);
}

static void add_block(arena_t *arena, buffer_t *out, int flags, content_t content)
{
    value_t value = lift_content(arena, content);
    buffer_format(out, FUZZ_BLOCK "%c", flags);
    codec_encode(out, &value);
}

/* Turns a recorded trace into seeds without and with an index. The snapshot has a target of its own. */
static void unwrap_trace(arena_t *arena, const char *folder, const char *path)
{
    problem_t problem;
    trace_t *trace = trace_open(path, &problem);
    fuzz_require(trace, &problem);
    trace_opening_t opening = *trace_facts(trace)->opening;
    opening.snapshot.size = opening.scenery.size = 0;
    buffer_t seed = {0};
    add_block(arena, &seed, FUZZ_STARTS_CHUNK, trace_opening_content(&opening));
    for (const trace_record_t *record = NULL; trace_next(trace, &record, &problem) == TRACE_TICK;) {
        add_block(arena, &seed, FUZZ_ENDS_TICK | (record->tick % 2 ? 0 : FUZZ_STARTS_CHUNK),
                  trace_record_content(record));
        save(arena, folder, arena_format(arena, "%s-cut-%d", opening.world, (int)record->tick), buffer_bytes(&seed));
    }
    buffer_format(&seed, FUZZ_BLOCK "%c", FUZZ_IS_INDEX);
    save(arena, folder, arena_format(arena, "%s-whole", opening.world), buffer_bytes(&seed));
    buffer_release(&seed);
    trace_destroy(&trace);
}

static void save_frames(arena_t *arena, const plan_t *plan, const char *folder, const wire_done_t *busy)
{
    const char *world = plan->scenario->world;
    value_t concepts = describe_ontology(arena, &plan->ontology);
    for (const value_t *concept = concepts.items; concept < concepts.items + concepts.count; concept ++) {
        save_examples(arena, folder, world, ontology_find(&plan->ontology, value_get(concept, "name")->text),
                      *value_get(concept, "example"));
    }
    save_frame(arena, folder, arena_format(arena, "%s-busy", world), wire_done_content(busy));
    save_frame(arena, folder, "result", wire_outcome_content(&(wire_outcome_t){1, "ticket", true, busy->memory}));
    save_frame(arena, folder, "failure",
               wire_outcome_content(&(wire_outcome_t){1, "ticket", .type = "a", .text = "b"}));
    save_frame(arena, folder, "hello", wire_hello_content(&(wire_hello_t){PROTOCOL_VERSION, "blue", "token", 1}));
}

static void save_busy_run(arena_t *arena, muster_engine_t *engine, const char *corpus, const char *messages)
{
    problem_t problem;
    wire_done_t busy = {.has_memory = true, .has_wake = true};
    const char *outbox = arena_format(arena, "[%s, %s]", messages, core_messages);
    fuzz_require(yaml_read_flag(arena, outbox, "outbox", &busy.outbox, &problem) &&
                     yaml_read_flag(arena, "{seen: [1, 2.5, x]}", "memory", &busy.memory, &problem),
                 &problem);
    save_frames(arena, &engine->plan, path_join(arena, corpus, "frame"), &busy);

    broker_t *broker = engine->broker;
    const char *trace = FUZZ_FILES "/recorded.trace";
    unlink(trace); /* of another world */
    recorder_t *recorder = recorder_open(trace, broker, (trace_place_t){0}, &problem);
    fuzz_require(recorder, &problem);
    broker->observer =
        (observer_t){.message = record_message, .turn = record_turn, .memory = record_memory, .context = recorder};
    buffer_t answer = {0};
    frame_encode(&answer, wire_done_content(&busy));
    while (broker->tick < 5) {
        broker_begin_tick(broker);
        for (size_t i = 0; i < broker->called.count; i++) {
            fuzz_require(broker_answer(broker, broker->called.items[i], buffer_bytes(&answer), &problem), &problem);
        }
        fuzz_finish_tick(engine);
        save_snapshot(arena, path_join(arena, corpus, "snapshot"), broker);
        fuzz_require(recorder_flush(recorder, &problem), &problem);
    }
    save_checkpoint(arena, path_join(arena, corpus, "checkpoint"), broker, buffer_bytes(&answer));
    buffer_release(&answer);
    recorder_destroy(&recorder);
    unwrap_trace(arena, path_join(arena, corpus, "trace"), trace);
}

int main(int argc, char **argv)
{
    fuzz_require(argc >= 5, &(problem_t){"usage: seeds busy|moves SCENARIO CORPUS WORD..."});
    arena_t arena = {0};
    muster_engine_t *engine = fuzz_engine(&arena, argv[2]);
    if (strcmp(argv[1], "busy") == 0) {
        save_busy_run(&arena, engine, argv[3], argv[4]);
    } else {
        save_moves(&arena, engine, argv[3], argv + 4);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
    return 0;
}
