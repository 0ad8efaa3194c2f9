#include "tests/fixture.h"

#include <muster/alloc.h>

static void say_ready(rehearsal_t *run, const char *bot)
{
    rehearsal_apply(
        run, arena_format(&run->arena, "{send: {to: %s, performative: request, subject: steering, content: {}}}", bot));
}

static int64_t ticks_played(const rehearsal_t *run)
{
    return fixture_game(run)->state.ticks_played;
}

static const pad_t *first_pad(rehearsal_t *run)
{
    return gbots_controls(fixture_game(run), &run->arena).pads.items;
}

START_TEST(play_and_its_time_limit_wait_until_every_person_is_ready)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "settings.time_limit_s=1", "agents.a.settings.kind=human",
                                    "agents.b.settings.kind=human");
    ck_assert(first_pad(run)->awaited);
    rehearsal_run(run, 50);
    say_ready(run, "a");
    rehearsal_run(run, 50);
    ck_assert(!first_pad(run)->awaited);
    ck_assert(g_bots_world.stage.awaits(fixture_game(run), fixture_bot(run, "b")->agent));
    ck_assert(!rehearsal_metric(run, "draw")->boolean);
    ck_assert_int_eq(ticks_played(run), 0);
    say_ready(run, "b");
    rehearsal_run(run, 100);
    ck_assert(rehearsal_metric(run, "draw")->boolean);
    ck_assert_int_eq(ticks_played(run), 30);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_person_who_takes_over_is_awaited_and_a_snapshot_knows_whether_they_came)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "settings.time_limit_s=1");
    rehearsal_run(run, 10);
    rehearsal_apply(run, "{set: {agents.a.settings.kind: human}}");
    rehearsal_t *waiting = rehearsal_fork(run);
    rehearsal_run(waiting, 50);
    ck_assert_int_eq(ticks_played(waiting), 10);
    say_ready(waiting, "a");
    rehearsal_apply(waiting, "{set: {settings.hits_to_eject: 4}}");
    rehearsal_t *playing = rehearsal_fork(waiting);
    rehearsal_run(playing, 50);
    ck_assert_int_eq(ticks_played(playing), 30);
    rehearsal_destroy(&playing);
    rehearsal_destroy(&waiting);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(nobody_waits_for_a_person_who_is_killed_or_replaced)
{
    static const char *const events[] = {"{kill: a}", "{set: {agents.a.settings.kind: idle}}"};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        rehearsal_t *run = fixture_with(fixture_everybody, "settings.time_limit_s=1", "agents.a.settings.kind=human");
        rehearsal_run(run, 40);
        rehearsal_apply(run, events[i]);
        rehearsal_run(run, 100);
        ck_assert(rehearsal_metric(run, "draw")->boolean);
        ck_assert_int_eq(ticks_played(run), 30);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_pad_says_where_the_keys_have_turned_the_arm_and_when_its_bot_is_out)
{
    rehearsal_t *run = fixture_new("agents.a.settings.kind=human");
    fixture_steer(run, "a", "{turn: 1, aim_deg: 0}", 15);
    ck_assert_double_eq_tol(first_pad(run)->direction, 180 / M_PI, 1e-9); /* half a second at 2 rad/s */
    ck_assert_ptr_null(first_pad(run)->out);
    ck_assert_int_eq(rehearsal_tally(run, "lives.a"), 3);
    ck_assert_pstr_eq(rehearsal_tell(run, "referee", "request", "ejection", "{bot: a}"), NULL);
    assert_contains(first_pad(run)->out, "You are out");
    ck_assert_int_eq(rehearsal_tally(run, "lives.a"), 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(play_and_its_time_limit_wait_until_every_person_is_ready,
           a_person_who_takes_over_is_awaited_and_a_snapshot_knows_whether_they_came,
           nobody_waits_for_a_person_who_is_killed_or_replaced,
           a_pad_says_where_the_keys_have_turned_the_arm_and_when_its_bot_is_out)
