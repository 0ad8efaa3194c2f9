#include "tests/fixture.h"

START_TEST(a_person_who_takes_over_finds_the_controls_let_go_and_nothing_fired)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "agents.b.settings.kind=idle");
    rehearsal_run(run, 20);
    const gbots_bot_state_t *bot = fixture_bot(run, "a")->state;
    ck_assert(bot->launch_charge > 0 && bot->throw_charge > 0);
    rehearsal_apply(run, "{set: {agents.a.settings.kind: human}}");
    rehearsal_run(run, 1);
    rehearsal_apply(run, "{send: {to: a, performative: request, subject: steering, content: {}}}");
    rehearsal_run(run, 30);
    ck_assert(body_is_still(fixture_bot(run, "a")->body));
    ck_assert_int_eq(rehearsal_tally(run, "throws") + rehearsal_tally(run, "launches"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(no_other_agent_can_steer_a_human_player)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "agents.b.settings.kind=human");
    rehearsal_run(run, 1);
    rehearsal_say(run, "a", "[{performative: request, receiver: b, subject: steering, content: {drive: 1}}]");
    rehearsal_run(run, 5);
    assert_contains(as_reason(rehearsal_last(run, "b", "refuse", "reason"))->text, "only by the user");
    ck_assert(body_is_still(fixture_bot(run, "b")->body));
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_random_player_works_every_actuator)
{
    rehearsal_t *run = rehearsal_shipped(&g_bots_world, fixture_everybody, "g-bots", "settings.rocks.rock.count=30",
                                         "agents={a: {role: player, count: 4, settings: {kind: random}}, "
                                         "referee: {role: referee}}",
                                         NULL);
    rehearsal_run(run, 600);
    ck_assert(rehearsal_tally(run, "throws") > 0 && rehearsal_tally(run, "launches") > 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_person_who_takes_over_finds_the_controls_let_go_and_nothing_fired, no_other_agent_can_steer_a_human_player,
           a_random_player_works_every_actuator)
