#include "support/parlour.h"

#include <muster/alloc.h>

static void assert_refused(const char *scenario, const char *place, const char *cause)
{
    problem_t problem;
    ck_assert_msg(!rehearsal_try(&parlour_world, NULL, scenario, &problem), "accepted: %.200s", scenario);
    assert_contains(problem.text, place);
    assert_contains(problem.text, cause);
}

START_TEST(an_error_names_the_file_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"agents: {}\nsede: 1", "did you mean \"seed\""},
        {"agents: {}\nsettings: {strid: 1}", "did you mean \"stride\""},
        {"agents: {}\nsettings: {stride: 13}", "settings.stride: 13 is unlucky"},
        {"agents: {}\nradio: {loss: 2}", "radio.loss: 2 is above the maximum of 1"},
        {"agents: {}\nontologies: [absent.yaml]", "absent.yaml: No such file"},
        {"agents:\n a: {role: guets}", "did you mean \"guest\""},
        {"agents:\n a: {role: mute, settings: {nap: 1}}", "it takes none"},
        {"agents:\n all: {role: guest}", "reserved"},
        {"agents:\n {a: {role: guest, count: 2}, a-2: {role: guest}}", "two agents are called \"a-2\""},
        {"agents:\n {a: {role: guest, count: 2000000}, b: {role: guest}}", "at most 2000000 agents"},
        {"agents:\n {a: {role: guest, per_process: 0}}", "per_process: expected"},
        {"agents:\n {a: {role: guest, per_process: some}}", "per_process: expected"},
        {PARLOUR_TRIO "match: {sides: [ann, anne]}", "there is no entry \"anne\""},
        {PARLOUR_TRIO "match: {sides: [ann, ann]}", "two different entries"},
        {PARLOUR_TRIO "radio: {partitions: [{isolate: [anne]}]}", "no agent is called \"anne\""},
        {PARLOUR_TRIO "radio: {partitions: [{isolate: [ann], from: 2, until: 2}]}", "must be later"},
        {PARLOUR_TRIO "events: [{tick: 1, kill: dee}]", "events.0: no agent is called"},
        {PARLOUR_TRIO "events: [{tick: 1, set: {seed: 2}}]", "seed cannot change"},
        {PARLOUR_TRIO "events: [{tick: 1, set: {settings.stride: 13}}]", "events.0: settings.stride: 13 is unlucky"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(arena_format(&arena, PARLOUR_HEAD "%s", cases[i][0]), "test.yaml:4: ", cases[i][1]);
    }
    assert_refused("version:\u00a01\nworld: parlour", "test.yaml:2: ", "no-break space");
    assert_refused("```yaml\nversion: 1\n```", "test.yaml:1: ", "Markdown fence");
    assert_refused("", "test.yaml:1: ", "empty");
    assert_refused("version: 1\nworld: parlor\nagents: {}", "test.yaml:2: ", "did you mean \"parlour\"");
    arena_release(&arena);
}
END_TEST

START_TEST(a_planned_set_builds_on_those_of_earlier_ticks)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "events: [{tick: 9, set: {radio.partitions.0.until: 20}},"
                                                    " {tick: 5, set: {radio.partitions: [{isolate: [ann]}]}}]");
    ck_assert_uint_eq(run->engine->broker->plan->scenario->radio.partitions.count, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(aliases_cannot_spell_out_unbounded_text)
{
    enum { LONG = 1 << 16 };
    arena_t arena = {0};
    const char *word = memset(arena_array(&arena, LONG + 1, 1), 'x', LONG);
    assert_refused(arena_format(&arena,
                                "a: &a %s\nb: &b [*a, *a, *a, *a, *a, *a, *a, *a]\n"
                                "c: &c [*b, *b, *b, *b, *b, *b, *b, *b]\nd: [*c, *c, *c, *c]",
                                word),
                   "test.yaml:4: ", "limit of 16 MiB");
    arena_release(&arena);
}
END_TEST

START_TEST(only_what_is_live_changes_during_a_run)
{
    static const char *const fixed[][2] = {
        {"settings.dice", "true"},
        {"limits.rounds", "2"},
        {"tick_rate", "5"},
        {"agents.ann.team", "blue"},
        {"agents.ann.settings.chatty", "true"},
        {"agents.ann.count", "2"},
    };
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    problem_t problem;
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        ck_assert(!muster_engine_apply(
            run->engine, arena_format(&run->arena, "{set: {%s: %s}}", fixed[i][0], fixed[i][1]), &problem));
        assert_contains(problem.text, arena_format(&run->arena, "%s cannot change during a run", fixed[i][0]));
    }
    ck_assert(!muster_engine_apply(run->engine, "{set: {agents.dee.role: guest}}", &problem));
    rehearsal_apply(run, "{set: {settings.stride: 3, radio.loss: 0.5, agents.ann.settings.nap: 2, tick_rate: 10}}");
    const scenario_t *scenario = run->engine->broker->plan->scenario;
    ck_assert(scenario->radio.loss == 0.5);
    assert_value(&scenario->settings, "{stride: 3, dice: false}");
    assert_value(&scenario->agents.items[0].settings, "{chatty: false, nap: 2}");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_scenarios_own_concepts_are_checked_even_after_a_revision)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "ontologies: [" SOURCE_ROOT "/tests/ontology/specimen.yaml]");
    rehearsal_apply(run, "{set: {settings.stride: 2}}");
    rehearsal_say(run, "ann",
                  "[{performative: inform, receiver: bob, subject: specimen},"
                  " {performative: inform, receiver: bob, subject: specimen, content: {weight: 2}}]");
    assert_value(&rehearsal_last(run, "ann", NULL, NULL)->fields, "{flag: true, weight: 0.5, shade: dark}");
    assert_contains(parlour_reason(run, "not-understood"), "specimen.weight");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_set_applies_outer_paths_first_and_refuses_one_path_twice)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_apply(run, "{set: {Radio.loss: 0.5, radio: {loss: 0.1, delay_ticks: 2}}}");
    const radio_t *radio = &run->engine->broker->plan->scenario->radio;
    ck_assert(radio->loss == 0.5 && radio->delay_ticks == 2);
    problem_t problem;
    ck_assert(!muster_engine_apply(run->engine, "{set: {radio.loss: 0.2, radio.LOSS: 0.3}}", &problem));
    assert_contains(problem.text, "\"radio.LOSS\" and \"radio.loss\" are the same path");
    rehearsal_destroy(&run);
}
END_TEST

/* A scenario without origins stands for that of a snapshot. */
START_TEST(a_runs_own_scenario_keeps_its_order_also_through_a_change)
{
    arena_t arena = {0};
    value_t saved = literal_sent(&arena, "{version: 1, world: parlour, agents: {zoe: {role: own, command: [own],"
                                         " settings: {z: 1, n: 2, N: 3}}, ann: {role: guest}}}");
    const loaded_scenario_t *loaded = scenario_load(&arena, &parlour_world, &saved, &(problem_t){""});
    assert_value(&loaded->scenario->agents.items[0].settings, "{z: 1, n: 2, N: 3}");
    value_t changes = literal_sent(&arena, "{agents.zoe.settings: {b: 0, a: 0, N: 0, n: 0, z: 4},"
                                           " agents.zoe.settings.n: 5, agents.zoe.settings.N: 6}");
    loaded = scenario_with_changes(&arena, loaded, &changes, &(problem_t){""});
    assert_value(&loaded->scenario->agents.items[0].settings, "{z: 4, n: 5, N: 6, a: 0, b: 0}");
    arena_release(&arena);
}
END_TEST

START_TEST(an_event_reads_scalars_by_the_types_that_it_will_meet)
{
    rehearsal_t *run = parlour_settled(
        PARLOUR_TRIO "events: [{tick: 1, send: {to: ann, performative: request, subject: ping, content: {Text: 0xff}}},"
                     " {tick: 2, add: {'007': {role: own, command: [own], settings: {nap: 0x2}}}},"
                     " {tick: 3, set: {radio.partitions: [{isolate: [007]}], agents.ann.settings.NAP: 3}}]");
    const event_t *events = run->engine->broker->plan->scenario->events.items;
    assert_value(&events[0].send.content, "{text: '0xff'}");
    assert_value(&events[1].add.items[0].settings, "{nap: 2}");
    assert_value(value_get(&events[2].set, "radio.partitions"), "[{isolate: ['007']}]");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_set_applies_outer_paths_first_and_refuses_one_path_twice,
           a_runs_own_scenario_keeps_its_order_also_through_a_change,
           an_event_reads_scalars_by_the_types_that_it_will_meet, an_error_names_the_file_the_line_and_the_cause,
           a_planned_set_builds_on_those_of_earlier_ticks, aliases_cannot_spell_out_unbounded_text,
           only_what_is_live_changes_during_a_run, a_scenarios_own_concepts_are_checked_even_after_a_revision)
