#include "environment/ball_game.h"
#include "tests/fixture.h"

#include <muster/bind.h>

static void assert_senses(rehearsal_t *run, const char *agent, const type_t *topic, const char *expected)
{
    content_t percept = ball_game_sense(fixture_game(run), &(world_call_t){.scratch = &run->arena},
                                        cast_index(muster_engine_roster(run->engine), agent), topic);
    value_t value = lift_content(&run->arena, percept);
    assert_value(&value, expected);
}

START_TEST(the_goal_of_an_outlook_is_the_zone_that_the_attackers_head_for)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    fixture_place(run, "red-1", 3, 4);
    fixture_place(run, "blue-1", 0, 0);
    fixture_give_ball(run, "blue-1");
    assert_senses(run, "red-1", OUTLOOK_TYPE,
                  "{mode: defending, at: [3.0, 4.0], to_ball: 5.0, to_goal: 32.0, ball_to_goal: 29.0, to_opponent: 5.0,"
                  " to_teammate: 1000000.0}");
    assert_senses(run, "referee", PITCH_TYPE,
                  "{ball: [0.0, 0.0], carrier: blue-1, players: ["
                  "{name: blue-1, team: blue, at: [0.0, 0.0], velocity: [0.0, 0.0], standing: true},"
                  "{name: red-1, team: red, at: [3.0, 4.0], velocity: [0.0, 0.0], standing: true}]}");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_role_may_say_only_its_own_part)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    assert_contains(fixture_play(run, "referee", "nothing"), "only a player");
    assert_contains(fixture_play(run, "red-1", "tackle"), "the mode \"free\" has no action \"tackle\"");
    assert_contains(rehearsal_tell(run, "red-1", "request", "whistle", "{ruling: full_time}"), "only the referee");
    assert_contains(rehearsal_tell(run, "referee", "request", "whistle", "{ruling: goal}"), "there can be no goal");
    assert_contains(rehearsal_tell(run, "red-1", "inform", "mood", "{emotions: {joy: 1, fear: 1}}"),
                    "no emotion \"fear\"");
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.emotions.joy"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_killed_carrier_drops_the_ball_and_fades)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    fixture_give_ball(run, "red-1");
    rehearsal_apply(run, "{kill: red-1}");
    ck_assert_str_eq(fixture_carrier(run), "");
    ck_assert(rehearsal_entity(run, "red-1")->has_faded);
    rehearsal_apply(run, "{restart: red-1}");
    ck_assert(!rehearsal_entity(run, "red-1")->has_faded);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(possession_and_mean_emotions_are_shares_of_the_time_played)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=2");
    fixture_give_ball(run, "red-1");
    rehearsal_run(run, 30);
    fixture_give_ball(run, "blue-2");
    rehearsal_tell(run, "blue-1", "inform", "mood", "{emotions: {pride: -1}}");
    rehearsal_run(run, 10);
    ck_assert_double_eq(rehearsal_measure(run, "teams.red.possession"), 0.75);
    ck_assert_double_eq(rehearsal_measure(run, "teams.blue.emotions.pride"), -0.5);
    ck_assert_double_eq(rehearsal_measure(run, "teams.blue.mean_emotions.pride"), -0.125);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_chart_has_a_guide_at_each_threshold)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.rules.emotions.pride.upper=0.5");
    scenery_t scenery = ball_game_scenery(fixture_game(run), &run->arena);
    value_t chart = lift_content(&run->arena, chart_content(&scenery.chart));
    assert_value(value_get(&chart, "guides"), "[-0.3, 0.3, 0.5]");
    rehearsal_destroy(&run);
}
END_TEST

static void assert_unloadable(rehearsal_t *run, ball_game_state_t state, const char *cause)
{
    problem_t problem;
    ck_assert(!ball_game_load(fixture_game(run), &state, &problem));
    assert_contains(problem.text, cause);
}

START_TEST(a_state_that_makes_no_sense_is_refused)
{
    rehearsal_t *run = FIXTURE_SCRIPTED("settings.team_size=1");
    const ball_game_state_t sound = fixture_game(run)->state;
    ball_game_state_t state = sound;
    state.players.count = 1;
    assert_unloadable(run, state, "has 1 players");
    state = sound;
    state.fired.count = 3;
    assert_unloadable(run, state, "other rules");
    state = sound;
    state.ball.carrier = 2;
    assert_unloadable(run, state, "does not exist");
    state = sound;
    state.period = PERIOD_SCORED;
    assert_unloadable(run, state, "nobody has the ball");
    state = sound;
    state.has_ruling = true;
    state.ruling = RULING_GOAL;
    assert_unloadable(run, state, "does not fit");
    fixture_player(run, "red-1")->action = ACTION_CHASE;
    assert_unloadable(run, sound, "red-1 cannot chase");
    fixture_player(run, "blue-1")->at.x = 36;
    assert_unloadable(run, sound, "blue-1 has left the field");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_goal_of_an_outlook_is_the_zone_that_the_attackers_head_for, each_role_may_say_only_its_own_part,
           a_killed_carrier_drops_the_ball_and_fades, possession_and_mean_emotions_are_shares_of_the_time_played,
           the_chart_has_a_guide_at_each_threshold, a_state_that_makes_no_sense_is_refused)
