#include "tests/fixture.h"

#define COACH "agents.coach={role: coach, team: red, command: [coach]}"
#define CALL "performative: cfp, subject: goal, content: {name: flag, type: carry, team: red, priority: 2, target: 2}"

START_TEST(each_deed_is_for_one_role)
{
    rehearsal_t *run = fixture_new(COACH, NULL);
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "request", "revival", "{soldiers: []}")), "only a spawn");
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "query-ref", "casualties", "{}")), "only a spawn");
    assert_contains(fixture_refusal(fixture_say(run, "red-spawn", "request", "move", "{route: [1]}")),
                    "only a soldier");
    assert_contains(fixture_refusal(fixture_say(run, "coach", "request", "claim", "{goal: flag}")), "only a soldier");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_user_has_no_body_to_move)
{
    rehearsal_t *run = fixture_new(NULL);
    rehearsal_apply(run, "{send: {to: environment, performative: request, subject: move, content: {route: [1]}}}");
    assert_contains(fixture_refusal(rehearsal_last(run, "environment", NULL, NULL)), "only a soldier can move");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_dead_cannot_act)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_kill(run, "red-1");
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "request", "move", "{route: [1]}")), "dead cannot move");
    assert_contains(fixture_refusal(fixture_say(run, "red-1", "request", "claim", "{goal: flag}")),
                    "dead cannot claim");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_agent_cannot_tell_the_world_what_is_true)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert_int_eq(fixture_say(run, "red-1", "inform", "goals", "{}")->performative, MUSTER_NOT_UNDERSTOOD);
    ck_assert_int_eq(fixture_say(run, "red-1", "agree", "claim", "{goal: flag}")->performative, MUSTER_NOT_UNDERSTOOD);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_agent_of_another_role_can_watch_its_team_and_come_and_go)
{
    rehearsal_t *run = fixture_new(COACH, "agents.press={role: press, team: media, command: [press]}", NULL);
    ck_assert_uint_eq(as_goals(fixture_say(run, "coach", "request", "goals", "{}"))->goals.count, 3);
    assert_contains(fixture_refusal(fixture_say(run, "press", "request", "goals", "{}")), "no team that plays");
    fixture_say(run, "coach", "subscribe", "subscription", "{topic: neighbourhood}");
    rehearsal_apply(run, "{kill: press}");
    int64_t sent = muster_engine_message_count(run->engine);
    rehearsal_run(run, 3);
    ck_assert_int_eq(muster_engine_message_count(run->engine), sent);
    ck_assert_uint_eq(rehearsal_metric(run, "teams")->count, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_call_for_proposals_by_an_agent_counts_as_one_auction)
{
    rehearsal_t *run = fixture_new("radio.loss=1", NULL);
    rehearsal_say(run, "red-1", "[{receiver: 'team:red', " CALL "}]");
    rehearsal_apply(run, "{send: {to: red-1, " CALL "}}");
    ck_assert_int_eq(rehearsal_tally(run, "teams.red.auctions"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "auctions"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_killed_soldier_is_frozen_until_it_is_restarted)
{
    rehearsal_t *run = fixture_new("settings.fatigue_per_s=10", NULL);
    fixture_say(run, "red-1", "request", "move", "{route: [1]}");
    fixture_say(run, "red-1", "request", "claim", "{goal: flag}");
    rehearsal_apply(run, "{kill: red-1}");
    rehearsal_run(run, 10);
    assert_at(run, "red-1", 0, 0);
    ck_assert_str_eq(fixture_owner(run, "flag"), "nobody");
    rehearsal_apply(run, "{restart: red-1}");
    fixture_walk(run, "red-1", 1, 1);
    assert_at(run, "red-1", 1, 0);
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 99);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_map_and_the_goals_are_fixed_during_a_run)
{
    rehearsal_t *run = fixture_new(NULL);
    problem_t problem;
    ck_assert(!muster_engine_apply(run->engine, "{set: {settings.goals.more: {type: roam, team: red}}}", &problem));
    assert_contains(problem.text, "cannot change");
    ck_assert(!muster_engine_apply(run->engine, "{set: {settings.goals.patrol.team: blue}}", &problem));
    assert_contains(problem.text, "cannot change");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_deed_is_for_one_role, the_user_has_no_body_to_move, the_dead_cannot_act,
           an_agent_cannot_tell_the_world_what_is_true, an_agent_of_another_role_can_watch_its_team_and_come_and_go,
           each_call_for_proposals_by_an_agent_counts_as_one_auction, a_killed_soldier_is_frozen_until_it_is_restarted,
           the_map_and_the_goals_are_fixed_during_a_run)
