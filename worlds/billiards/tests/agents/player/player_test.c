#include "agents/player/player.h"
#include "agents/referee/referee.h"
#include "concepts/core.h"
#include "concepts/player-memory.h"
#include "support/full_size.h"
#include "tests/fixture.h"

#include <stdio.h>

/* MUSTER_FULL_SIZE=1 plays all 100 games. The planner has each ball in turn. */
START_TEST(the_planner_beats_a_random_player)
{
    int games = sample_or_full(6, 100);
    int wins = 0;
    for (int seed = 1; seed <= games; seed++) {
        arena_t arena = {0};
        rehearsal_t *run =
            fixture_with(fixture_everybody, "tick_rate=0.2", arena_format(&arena, "seed=%d", seed),
                         arena_format(&arena, "agents.%s.settings.kind=random", ball_name(1 - seed % 2)), NULL);
        rehearsal_run(run, 10000);
        scoreboard_t board = fixture_game(run)->state.board;
        ck_assert(fixture_game(run)->state.phase == PHASE_OVER && !rehearsal_last(run, NULL, NULL, "reason"));
        wins += seed % 2 ? board.yellow_total > board.white_total : board.white_total > board.yellow_total;
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
    printf("the planner won %d of %d\n", wins, games);
    fflush(stdout);
    ck_assert(100 * wins >= 95 * games);
}
END_TEST

static int64_t misses_in_20_strokes(const char *error)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "tick_rate=0.2", "settings.scoring.stroke_limit=20",
                                    "settings.scoring.target_score=1000", NULL);
    fixture_set(run, arena_format(&run->arena,
                                  "agents.white.settings.aim_error_deg: %s, agents.yellow.settings.aim_error_deg: %s",
                                  error, error));
    rehearsal_run(run, 1000);
    int64_t misses = rehearsal_metric(run, "misses")->integer;
    rehearsal_destroy(&run);
    return misses;
}

START_TEST(a_planner_misses_only_through_its_error_of_aim)
{
    ck_assert_int_eq(misses_in_20_strokes("0"), 0);
    ck_assert_int_gt(misses_in_20_strokes("45"), 5);
}
END_TEST

START_TEST(a_script_goes_round_and_passes_over_a_refused_stroke)
{
    const char *script =
        "agents.white.settings={kind: scripted, strokes: [{angle_deg: 0, speed: 7}, {angle_deg: 9, speed: 0.1}]}";
    rehearsal_t *run = fixture_with(fixture_everybody, script, "settings.scoring.stroke_limit=3", NULL);
    fixture_set(run, "settings.protocol.change_turn: null");
    rehearsal_run(run, 1000);
    ck_assert_uint_eq(rehearsal_count(run, "white", "request", "stroke"), 6);
    ck_assert_uint_eq(rehearsal_count(run, "environment", "refuse", NULL), 3);
    ck_assert_double_eq(as_stroke(rehearsal_last(run, "environment", "agree", "stroke"))->angle_deg, 9);
    rehearsal_destroy(&run);
}
END_TEST

static const message_t *ask(rehearsal_t *run, const char *player, const char *speed)
{
    rehearsal_apply(run,
                    arena_format(&run->arena,
                                 "{send: {to: %s, performative: request, subject: stroke, conversation: mine, content: "
                                 "{angle_deg: 0, speed: %s}}}",
                                 player, speed));
    const message_t *answer = rehearsal_last(run, player, NULL, NULL);
    ck_assert_int_eq(answer->in_reply_to, rehearsal_last(run, "user", NULL, NULL)->id);
    ck_assert_str_eq(answer->conversation, "mine");
    return answer;
}

START_TEST(a_human_player_waits_for_the_user_and_passes_the_answer_back)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "agents.white.settings.kind=human", NULL);
    rehearsal_run(run, 50);
    ck_assert_int_eq(fixture_game(run)->state.stroke, 0);
    assert_contains(as_reason(ask(run, "yellow", "1"))->text, "only a human player");
    assert_contains(as_reason(ask(run, "white", "60"))->text, "at most 6 m/s");
    ck_assert_int_eq(ask(run, "white", "1")->performative, MUSTER_AGREE);
    ck_assert_int_eq(fixture_game(run)->state.stroke, 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_game_waits_for_a_killed_player_which_then_plays)
{
    const char *restarts[] = {"{restart: yellow}", "{restart: yellow, fresh: true}"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = fixture_with(fixture_everybody, "agents.white.settings.kind=human", NULL);
        rehearsal_apply(run, "{kill: yellow}");
        fixture_play(run, fixture_miss);
        rehearsal_run(run, 50);
        ck_assert(billiards_world.stage.awaits(fixture_game(run), fixture_game(run)->players[BALL_YELLOW]));
        rehearsal_apply(run, restarts[i]);
        rehearsal_run(run, 4);
        ck_assert_int_eq(fixture_game(run)->state.stroke, 2);
        rehearsal_destroy(&run);
    }
}
END_TEST

/* As after taking over the memory of another program, in the tick of its first stroke. */
static void play_without_balls(muster_turn_t *turn)
{
    player_memory_t *memory = turn->memory;
    if (turn->tick == 2) {
        memory->beliefs = (situation_t){.phase = PHASE_AIMING};
    }
    player_role.act(turn);
}

START_TEST(a_player_whose_memory_lacks_the_balls_looks_at_the_table_again)
{
    muster_role_t heir = player_role;
    heir.act = play_without_balls;
    const muster_engine_player_t players[] = {{"role:referee", &referee_role}, {"role:player", &heir}, {0}};
    rehearsal_t *run = fixture_with(players, NULL);
    rehearsal_run(run, 3);
    ck_assert_int_eq(rehearsal_tally(run, "strokes"), 1);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_planner_beats_a_random_player, a_planner_misses_only_through_its_error_of_aim,
           a_script_goes_round_and_passes_over_a_refused_stroke,
           a_human_player_waits_for_the_user_and_passes_the_answer_back,
           the_game_waits_for_a_killed_player_which_then_plays,
           a_player_whose_memory_lacks_the_balls_looks_at_the_table_again)
