#include "agents/runtime.h"
#include "ontology/codec.h"
#include "ontology/frame.h"
#include "support/parlour.h"

#define FROM_BOB(performative, subject, content) \
    "{id: 5, sender: bob, receiver: ann, conversation: c, performative: " performative ", subject: " subject \
    ", content: " content "}"

static bytes_t frame_of(arena_t *arena, const char *name, const char *fields)
{
    value_t frame = literal_sent(arena, arena_format(arena, "{frame: %s, %s", name, fields + 1));
    buffer_t encoded = {0};
    codec_encode(&encoded, &frame);
    bytes_t kept = {arena_copy(arena, encoded.data, encoded.size), encoded.size};
    buffer_release(&encoded);
    return kept;
}

static runtime_t *guest(arena_t *arena, const char *settings)
{
    runtime_t *runtime = runtime_new(&guest_role);
    bytes_t welcome = frame_of(arena, "welcome", arena_format(arena, "{name: ann, own_settings: %s}", settings));
    ck_assert(runtime_configure(runtime, welcome, &(problem_t){""}));
    return runtime;
}

static value_t take_turn_at(arena_t *arena, runtime_t *runtime, size_t place, const char *fields)
{
    buffer_t done = {0};
    frame_t frame = {0};
    problem_t problem;
    ck_assert(runtime_take_turn(runtime, place, frame_of(arena, "turn", fields), &done, &problem));
    ck_assert(frame_decode(arena, buffer_bytes(&done), &frame, &problem) && frame_is(&frame, WIRE_DONE_TYPE));
    buffer_release(&done);
    return frame.fields;
}

static value_t take_turn(arena_t *arena, runtime_t *runtime, const char *fields)
{
    return take_turn_at(arena, runtime, 0, fields);
}

START_TEST(a_turn_runs_start_the_handlers_and_act_and_echoes_its_place)
{
    arena_t arena = {0};
    runtime_t *runtime = guest(&arena, "{chatty: true, nap: 2}");
    value_t done =
        take_turn(&arena, runtime,
                  "{epoch: 3, tick: 4, round: 0, first: true, inbox: [" FROM_BOB("inform", "note", "{number: 1}") "]}");
    assert_value(&done, "{epoch: 3, tick: 4, round: 0, outbox: [{performative: inform, receiver: bob, subject: note,"
                        " content: {number: 2}, conversation: c, in_reply_to: 5}],"
                        " memory: {starts: 1, turns: 1, notes: 1, heard: bob, heard_at: 4}, wake: 6}");
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

#define NOTE(id, sender, content) \
    "{id: " id ", tick: 1, round: 0, performative: inform, sender: " sender ", receiver: ann, conversation: null," \
    " in_reply_to: null, subject: note, content: " content "}, "
#define REPLY(id, receiver, number) \
    "{performative: inform, receiver: " receiver ", subject: note, content: {number: " number "}, in_reply_to: " id \
    "}, "

START_TEST(each_message_of_a_burst_keeps_its_own_id_sender_and_content)
{
    arena_t arena = {0};
    runtime_t *runtime = guest(&arena, "{chatty: true}");
    value_t done = take_turn(&arena, runtime,
                             "{inbox: [" NOTE("1", "bob", "{number: 10}") NOTE("300", "bob", "{number: 20}")
                                 NOTE("301", "bob", "{number: many}") NOTE("302", "cat", "{number: 30}") "]}");
    assert_value(value_get(&done, "outbox"), "[" REPLY("1", "bob", "11") REPLY("300", "bob", "21")
                                                 REPLY("301", "bob", "1") REPLY("302", "cat", "31") "]");
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

START_TEST(without_a_handler_only_a_question_is_answered)
{
    arena_t arena = {0};
    runtime_t *runtime = guest(&arena, "{}");
    value_t done = take_turn(
        &arena, runtime,
        "{inbox: [" FROM_BOB("request", "ping", "{text: hi}") ", " FROM_BOB("request", "note", "{}") ", " FROM_BOB(
            "inform", "count", "{}") ", " FROM_BOB("failure", "reason", "{}") "]}");
    assert_value(value_get(&done, "outbox"),
                 "[{performative: inform, receiver: bob, subject: ping, content: {text: hi}, conversation: c,"
                 " in_reply_to: 5}, {performative: not-understood, receiver: bob, subject: reason,"
                 " content: {text: ann takes no request of \"note\"}, conversation: c, in_reply_to: 5}]");
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

START_TEST(a_rebuilt_role_takes_over_the_fields_that_it_still_has)
{
    arena_t arena = {0};
    runtime_t *runtime = guest(&arena, "{}");
    value_t done = take_turn(&arena, runtime, "{memory: {dropped: 1, notes: 7, turns: 40, heard_at: soon}}");
    assert_value(value_get(&done, "memory"), "{starts: 0, turns: 41, notes: 7, heard: '', heard_at: -1}");
    done = take_turn(&arena, runtime, "{}");
    assert_value(value_get(value_get(&done, "memory"), "turns"), "42");
    done = take_turn(&arena, runtime, "{memory: {}}");
    assert_value(value_get(value_get(&done, "memory"), "turns"), "1");
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

START_TEST(a_turn_needs_a_configuration_and_leaves_out_an_unchanged_memory)
{
    static const muster_role_t idle = {.memory = NOTE_TYPE};
    arena_t arena = {0};
    runtime_t *runtime = runtime_new(&idle);
    bytes_t welcome = frame_of(&arena, "welcome", "{name: ann}");
    problem_t problem;
    ck_assert(!runtime_take_turn(runtime, 0, (bytes_t){"\x80", 1}, &(buffer_t){0}, &problem));
    assert_contains(problem.text, "before the configuration");
    ck_assert(runtime_configure(runtime, welcome, &problem));
    value_t done = take_turn(&arena, runtime, "{epoch: 1, tick: 2, round: 3, memory: {number: 4}}");
    assert_value(&done, "{epoch: 1, tick: 2, round: 3, outbox: []}");
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

static void name_teammates(muster_turn_t *turn)
{
    const char *names = turn->config->name;
    for (size_t i = 0; i < turn->config->teammate_count; i++) {
        names = arena_format(turn->arena, "%s %s", names, turn->config->teammates[i].name);
    }
    muster_send(turn, MUSTER_INFORM, "user", NULL, ping_content(&(ping_t){names}));
}

START_TEST(each_hosted_agent_sees_its_team_without_itself)
{
    static const muster_role_t role = {.act = name_teammates};
    static const char *const seen[] = {"a b c d", "c a b d", "d a b c"};
    arena_t arena = {0};
    runtime_t *runtime = runtime_new(&role);
    bytes_t welcome =
        frame_of(&arena, "welcome", "{agents: [a, c, d], teammates: [{name: a}, {name: b}, {name: c}, {name: d}]}");
    problem_t problem;
    ck_assert(runtime_configure(runtime, welcome, &problem));
    for (const char *order = "1020121"; *order; order++) {
        value_t done = take_turn_at(&arena, runtime, (size_t)(*order - '0'), "{}");
        ck_assert_str_eq(value_nearest(&done, "outbox.0.content.text")->text, seen[*order - '0']);
    }
    runtime_destroy(&runtime);
    arena_release(&arena);
}
END_TEST

START_TEST(an_own_setting_that_is_misspelt_or_of_another_type_is_refused)
{
    static const char *const cases[][2] = {
        {"{chaty: true}", "settings: unknown key \"chaty\" (did you mean \"chatty\"?)"},
        {"{nap: long}", "settings.nap"},
        {"{nap: 1.5}", "settings.nap"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        runtime_t *runtime = runtime_new(&guest_role);
        problem_t problem;
        const char *welcome = arena_format(&arena, "{name: ann, own_settings: %s}", cases[i][0]);
        ck_assert(!runtime_configure(runtime, frame_of(&arena, "welcome", welcome), &problem));
        ck_assert_msg(strstr(problem.text, cases[i][1]), "%s", problem.text);
        runtime_destroy(&runtime);
    }
    runtime_t *stand_in = guest(&arena, "{Nap: 2.0, greets: null, kind: for another role, chat: 1, map: 2}");
    runtime_destroy(&stand_in);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(an_own_setting_that_is_misspelt_or_of_another_type_is_refused,
           each_message_of_a_burst_keeps_its_own_id_sender_and_content, each_hosted_agent_sees_its_team_without_itself,
           a_turn_runs_start_the_handlers_and_act_and_echoes_its_place, without_a_handler_only_a_question_is_answered,
           a_rebuilt_role_takes_over_the_fields_that_it_still_has,
           a_turn_needs_a_configuration_and_leaves_out_an_unchanged_memory)
