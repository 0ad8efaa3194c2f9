#include "tests/fixture.h"

#define TWO_PEBBLES "settings.rocks.second={at: [7.2, 0.3], material: stone}"

static bool is_over(const rehearsal_t *yard)
{
    return fixture_episode(yard)->state.has_result;
}

/* As if the other of `a` and `b` had thrown it. */
static void drop_rock_on(rehearsal_t *yard, size_t rock, int64_t victim)
{
    episode_t *episode = fixture_episode(yard);
    *episode->rocks[rock].state = (episode_rock_state_t){GBOTS_ROCK_STATUS_THROWN, 1 - victim};
    episode->rocks[rock].body->at = vec2_add(episode->bots[victim].body->at, (vec2_t){0, 1.05});
    episode->rocks[rock].body->velocity = (vec2_t){0, -5};
}

static void hit_b(rehearsal_t *yard)
{
    drop_rock_on(yard, 0, 1);
    rehearsal_run(yard, 1);
}

START_TEST(the_third_hit_ejects_and_the_last_one_left_wins)
{
    rehearsal_t *yard = fixture_new(FIXTURE_AS_IT_IS);
    for (int i = 0; i < 3; i++) {
        ck_assert(!is_over(yard));
        hit_b(yard);
        rehearsal_run(yard, 1);
    }
    ck_assert_str_eq(rehearsal_metric(yard, "winner")->text, "a");
    ck_assert_int_eq(rehearsal_tally(yard, "bots.b.ejections"), 1);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(the_last_two_that_go_together_draw)
{
    rehearsal_t *yard = fixture_new("settings.hits_to_eject=1", TWO_PEBBLES);
    drop_rock_on(yard, 0, 0);
    drop_rock_on(yard, 1, 1);
    rehearsal_run(yard, 2);
    ck_assert_int_eq(rehearsal_tally(yard, "ejections"), 2);
    ck_assert(rehearsal_metric(yard, "draw")->boolean);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(an_ejected_bot_drops_its_rock_and_is_steered_no_more)
{
    rehearsal_t *yard = fixture_new("settings.hits_to_eject=2", TWO_PEBBLES, "agents.c={role: player}");
    fixture_steer(yard, "b", "{pick_up: 1}", 1);
    hit_b(yard);
    rehearsal_apply(yard, "{set: {settings.hits_to_eject: 1}}");
    rehearsal_run(yard, 60);
    ck_assert(!is_over(yard));
    ck_assert_double_eq_tol(fixture_episode(yard)->rocks[1].body->at.y, 0.3, 0.01);
    assert_contains(rehearsal_tell(yard, "b", "request", "steering", "{}"), "ejected");
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(play_and_its_time_limit_wait_for_a_referee_that_is_down)
{
    rehearsal_t *yard = fixture_new("settings.time_limit_s=1", "agents.b.settings.at=[6, 20]");
    rehearsal_run(yard, 10);
    rehearsal_apply(yard, "{kill: referee}");
    double height = fixture_bot(yard, "b")->body->at.y;
    rehearsal_run(yard, 100);
    ck_assert_double_eq(fixture_bot(yard, "b")->body->at.y, height);
    ck_assert(g_bots_world.stage.awaits(fixture_episode(yard), fixture_episode(yard)->referee));
    rehearsal_apply(yard, "{restart: referee}");
    rehearsal_run(yard, 100);
    ck_assert(rehearsal_metric(yard, "draw")->boolean);
    ck_assert_int_eq(fixture_episode(yard)->state.ticks_played, 30);
    rehearsal_destroy(&yard);
}
END_TEST

START_TEST(a_restarted_referee_counts_each_hit_once_with_or_without_its_memory)
{
    for (int fresh = 0; fresh <= 1; fresh++) {
        rehearsal_t *yard = fixture_new(FIXTURE_AS_IT_IS);
        hit_b(yard);
        hit_b(yard);
        rehearsal_apply(yard, "{kill: referee}");
        rehearsal_apply(yard, fresh ? "{restart: referee, fresh: true}" : "{restart: referee}");
        rehearsal_run(yard, 2);
        ck_assert(!is_over(yard));
        hit_b(yard);
        rehearsal_run(yard, 1);
        ck_assert(is_over(yard));
        rehearsal_destroy(&yard);
    }
}
END_TEST

START_TEST(a_player_can_neither_referee_nor_report_a_hit)
{
    rehearsal_t *yard = fixture_new("settings.hits_to_eject=1");
    rehearsal_run(yard, 1);
    assert_contains(rehearsal_tell(yard, "a", "request", "ejection", "{bot: b}"), "only the referee");
    assert_contains(rehearsal_tell(yard, "a", "inform", "result", "{winner: a}"), "only the referee");
    assert_contains(rehearsal_tell(yard, "referee", "inform", "result", "{winner: z}"), "no bot called z");
    rehearsal_say(yard, "a",
                  "[{performative: inform, receiver: referee, subject: hit, content: {thrower: a, victim: b}}]");
    rehearsal_run(yard, 2);
    ck_assert(!is_over(yard));
    rehearsal_destroy(&yard);
}
END_TEST

UNIT_TESTS(the_third_hit_ejects_and_the_last_one_left_wins, the_last_two_that_go_together_draw,
           an_ejected_bot_drops_its_rock_and_is_steered_no_more,
           play_and_its_time_limit_wait_for_a_referee_that_is_down,
           a_restarted_referee_counts_each_hit_once_with_or_without_its_memory,
           a_player_can_neither_referee_nor_report_a_hit)
