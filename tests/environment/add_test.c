#include "support/parlour.h"
#include "support/unit.h"

#define ADD_FAN "{add: {aaa: {role: fan, team: red, command: [fan]}}}"

START_TEST(added_agents_are_numbered_as_they_come_and_found_by_name)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    rehearsal_apply(run, "{add: {zed: {role: fan, command: [fan], count: 10}}}");
    rehearsal_apply(run, ADD_FAN);
    rehearsal_t *fork = rehearsal_fork(run);
    const char *names[] = {"ann", "cy", "zed-1", "zed-2", "zed-10", "aaa"};
    const size_t numbers[] = {0, 2, 3, 4, 12, 13};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ck_assert_uint_eq(cast_index(&run->engine->broker->plan->roster, names[i]), numbers[i]);
        ck_assert_uint_eq(cast_index(&fork->engine->broker->plan->roster, names[i]), numbers[i]);
    }
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_world_that_admits_nobody_never_meets_an_added_agent)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    problem_t problem;
    ck_assert(!muster_engine_apply(run->engine, "{add: {dee: {role: guest}}}", &problem));
    assert_contains(problem.text, "parlour takes no new guest");
    rehearsal_apply(run, ADD_FAN);
    rehearsal_say(run, "aaa", "[" NOTE_TO("environment") ", " NOTE_TO("ann") "]");
    assert_contains(parlour_reason(run, "failure"), "agents that it began with");
    ck_assert_uint_eq(rehearsal_count(run, "environment", "failure", NULL), 1);
    rehearsal_apply(run, "{kill: aaa}");
    rehearsal_apply(run, "{set: {radio.loss: 0.5}}");
    rehearsal_apply(run, "{add: {bbb: {role: fan, command: [fan]}}}");
    rehearsal_t *fork = rehearsal_fork(run);
    rehearsal_run(run, 5);
    rehearsal_run(fork, 5);
    ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_add_is_taken_whole_or_not_at_all)
{
    rehearsal_t *run = parlour_settled("agents: {fan-2: {role: guest}}");
    problem_t problem;
    ck_assert(!muster_engine_apply(
        run->engine, "{add: {a: {role: fan, command: [fan]}, fan: {role: fan, command: [fan], count: 2}}}", &problem));
    assert_contains(problem.text, "two agents are called \"fan-2\"");
    ck_assert_uint_eq(run->engine->broker->plan->roster.count, 1);
    rehearsal_destroy(&run);
}
END_TEST

static const struct {
    const char *scenario;
    const char *error; /* NULL if it is sound */
} plans[] = {
#define FAN_AT(tick) "{tick: " #tick ", add: {fan: {role: fan, command: [fan]}}}"
    {PARLOUR_TRIO "events: [{tick: 9, kill: fan}, " FAN_AT(5) "]", NULL},
    {PARLOUR_TRIO "events: [" FAN_AT(5) ", {tick: 5, set: {agents.fan.settings.mood: 1}}]", NULL},
    {PARLOUR_TRIO "events: [" FAN_AT(5) ", {tick: 4, kill: fan}]", ":4: events.1: no agent is called \"fan\""},
    {PARLOUR_TRIO "events: [" FAN_AT(5) ", " FAN_AT(6) "]", "events.1: an agent is called \"fan\" already"},
    {PARLOUR_TRIO "events: [{tick: 1, add: {far: {role: fan, external: true}}}]", "takes no \"external\""},
    {"agents: {ann: {role: guest, added_at: 3}}", ":3: agents.ann.added_at: only a run writes this"},
};

START_TEST(a_planned_event_is_checked_against_the_roster_of_its_tick)
{
    arena_t arena = {0};
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        problem_t problem = {""};
        rehearsal_t *run =
            rehearsal_try(&parlour_world, NULL, arena_format(&arena, PARLOUR_HEAD "%s", plans[i].scenario), &problem);
        ck_assert_msg(plans[i].error ? !run && strstr(problem.text, plans[i].error) : run != NULL, "%zu: %s", i,
                      problem.text);
        if (run) {
            rehearsal_destroy(&run);
        }
    }
    arena_release(&arena);
}
END_TEST

START_TEST(planned_adds_and_removals_are_counted_against_the_limit_on_agents)
{
#define FAN(name) "add: {" name ": {role: fan, command: [fan]}}"
    rehearsal_t *run =
        parlour_open(PARLOUR_TRIO "limits: {agents: 3}\nevents: [{tick: 1, remove: cy}, {tick: 2, " FAN("dee") "}]");
    rehearsal_run(run, 3);
    ck_assert_uint_eq(cast_index(muster_engine_roster(run->engine), "dee"), 3);
    rehearsal_destroy(&run);
    problem_t problem;
    ck_assert_ptr_null(rehearsal_try(&parlour_world, NULL,
                                     PARLOUR_HEAD PARLOUR_TRIO
                                     "limits: {agents: 4}\n"
                                     "events: [{tick: 1, " FAN("dee") "}, {tick: 2, " FAN("eve") "}]",
                                     &problem));
    assert_contains(problem.text, "at most 4 agents");
}
END_TEST

UNIT_TESTS(planned_adds_and_removals_are_counted_against_the_limit_on_agents,
           added_agents_are_numbered_as_they_come_and_found_by_name,
           a_world_that_admits_nobody_never_meets_an_added_agent, an_add_is_taken_whole_or_not_at_all,
           a_planned_event_is_checked_against_the_roster_of_its_tick)
