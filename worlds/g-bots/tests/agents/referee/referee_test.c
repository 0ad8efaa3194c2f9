#include "tests/fixture.h"

#define TWO_PEBBLES "settings.rocks.second={at: [7.2, 0.3], material: stone}"

static bool is_over(const rehearsal_t *run)
{
    return fixture_game(run)->state.has_result;
}

/* As if the other of `a` and `b` had thrown it. */
static void drop_rock_on(rehearsal_t *run, size_t rock, int64_t victim)
{
    gbots_t *game = fixture_game(run);
    *game->rocks[rock].state = (gbots_rock_state_t){GBOTS_ROCK_STATUS_THROWN, 1 - victim};
    game->rocks[rock].body->at = vec2_add(game->bots[victim].body->at, (vec2_t){0, 1.05});
    game->rocks[rock].body->velocity = (vec2_t){0, -5};
}

static void hit_b(rehearsal_t *run)
{
    drop_rock_on(run, 0, 1);
    rehearsal_run(run, 1);
}

START_TEST(the_third_hit_ejects_and_the_last_one_left_wins)
{
    rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
    for (int i = 0; i < 3; i++) {
        ck_assert(!is_over(run));
        hit_b(run);
        rehearsal_run(run, 1);
    }
    ck_assert_str_eq(rehearsal_metric(run, "winner")->text, "a");
    ck_assert_int_eq(rehearsal_tally(run, "bots.b.ejections"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_last_two_that_go_together_draw)
{
    rehearsal_t *run = fixture_new("settings.hits_to_eject=1", TWO_PEBBLES);
    drop_rock_on(run, 0, 0);
    drop_rock_on(run, 1, 1);
    rehearsal_run(run, 2);
    ck_assert_int_eq(rehearsal_tally(run, "ejections"), 2);
    ck_assert(rehearsal_metric(run, "draw")->boolean);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_ejected_bot_drops_its_rock_and_is_steered_no_more)
{
    rehearsal_t *run = fixture_new("settings.hits_to_eject=2", TWO_PEBBLES, "agents.c={role: player}");
    fixture_steer(run, "b", "{pick_up: 1}", 1);
    hit_b(run);
    rehearsal_apply(run, "{set: {settings.hits_to_eject: 1}}");
    rehearsal_run(run, 60);
    ck_assert(!is_over(run));
    ck_assert_double_eq_tol(fixture_game(run)->rocks[1].body->at.y, 0.3, 0.01);
    assert_contains(rehearsal_tell(run, "b", "request", "steering", "{}"), "ejected");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(play_and_its_time_limit_wait_for_a_referee_that_is_down)
{
    rehearsal_t *run = fixture_new("settings.time_limit_s=1", "agents.b.settings.at=[6, 20]");
    rehearsal_run(run, 10);
    rehearsal_apply(run, "{kill: referee}");
    double height = fixture_bot(run, "b")->body->at.y;
    rehearsal_run(run, 100);
    ck_assert_double_eq(fixture_bot(run, "b")->body->at.y, height);
    ck_assert(g_bots_world.stage.awaits(fixture_game(run), fixture_game(run)->referee));
    rehearsal_apply(run, "{restart: referee}");
    rehearsal_run(run, 100);
    ck_assert(rehearsal_metric(run, "draw")->boolean);
    ck_assert_int_eq(fixture_game(run)->state.ticks_played, 30);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_restarted_referee_counts_each_hit_once_with_or_without_its_memory)
{
    for (int fresh = 0; fresh <= 1; fresh++) {
        rehearsal_t *run = fixture_new(FIXTURE_AS_IT_IS);
        hit_b(run);
        hit_b(run);
        rehearsal_apply(run, "{kill: referee}");
        rehearsal_apply(run, fresh ? "{restart: referee, fresh: true}" : "{restart: referee}");
        rehearsal_run(run, 2);
        ck_assert(!is_over(run));
        hit_b(run);
        rehearsal_run(run, 1);
        ck_assert(is_over(run));
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_player_can_neither_referee_nor_report_a_hit)
{
    rehearsal_t *run = fixture_new("settings.hits_to_eject=1");
    rehearsal_run(run, 1);
    assert_contains(rehearsal_tell(run, "a", "request", "ejection", "{bot: b}"), "only the referee");
    assert_contains(rehearsal_tell(run, "a", "inform", "result", "{winner: a}"), "only the referee");
    assert_contains(rehearsal_tell(run, "referee", "inform", "result", "{winner: z}"), "no bot called z");
    rehearsal_say(run, "a",
                  "[{performative: inform, receiver: referee, subject: hit, content: {thrower: a, victim: b}}]");
    rehearsal_run(run, 2);
    ck_assert(!is_over(run));
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_third_hit_ejects_and_the_last_one_left_wins, the_last_two_that_go_together_draw,
           an_ejected_bot_drops_its_rock_and_is_steered_no_more,
           play_and_its_time_limit_wait_for_a_referee_that_is_down,
           a_restarted_referee_counts_each_hit_once_with_or_without_its_memory,
           a_player_can_neither_referee_nor_report_a_hit)
