#include "agents/referee/referee.h"
#include "concepts/referee-memory.h"
#include "tests/fixture.h"

static const value_t *recall(rehearsal_t *run, const char *path)
{
    return value_nearest(rehearsal_memory(run, "referee"), path);
}

START_TEST(its_memory_shows_each_definition_as_the_balls_roll_and_as_it_is_redefined)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, fixture_cannon);
    ck_assert_double_eq(recall(run, "definitions.cannon.value")->real, 0);
    rehearsal_run(run, 4);
    ck_assert_double_eq(recall(run, "definitions.cannon.value")->real, 1);
    ck_assert_str_eq(recall(run, "definitions.cannon.depends_on.1")->text, "hit_opponent");
    fixture_set(run, "settings.scoring.bonus: 4, settings.scoring.cannon_points: 2 + bonus");
    ck_assert_str_eq(recall(run, "definitions.cannon_points.is")->text, "2 + bonus");
    ck_assert_double_eq(recall(run, "definitions.points.value")->real, 6);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_added_rule_fires_once_in_a_stroke_even_before_the_balls_stop)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, fixture_cannon);
    fixture_set(run, "settings.protocol.gift: 'hit_red -> yellow_total = yellow_total + 1; respot(red, pyramid_spot)'");
    rehearsal_run(run, 2);
    assert_lies_at(run, "red", 3.569 * 0.75, 0);
    ck_assert_int_eq(fixture_game(run)->state.phase, PHASE_ROLLING);
    const verdict_t *verdict = fixture_finish(run);
    ck_assert(verdict->board.yellow_total == 1 && verdict->points == 2);
    ck_assert_str_eq(verdict->fired.items[0], "gift");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_cue_ball_that_no_rule_respots_is_fetched_for_its_turn)
{
    rehearsal_t *run = fixture_new("settings.protocol.hand_cue=cue_potted -> respot(cue, 99 + strokes)", NULL);
    fixture_play(run, fixture_in_off);
    ck_assert_ptr_null(rehearsal_last(run, "referee", "request", "respot"));
    assert_lies_at(run, "white", 3.569 * 0.75, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_game_waits_for_a_killed_referee_which_then_judges_what_it_missed)
{
    const char *restarts[] = {"{restart: referee}", "{restart: referee, fresh: true}"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = fixture_new(NULL);
        fixture_play(run, fixture_pot_red);
        fixture_begin(run, fixture_cannon);
        rehearsal_run(run, 2);
        rehearsal_apply(run, "{kill: referee}");
        rehearsal_run(run, 100);
        ck_assert(billiards_world.stage.awaits(fixture_game(run), fixture_game(run)->referee));
        rehearsal_apply(run, restarts[i]);
        ck_assert_double_eq(fixture_finish(run)->board.current_break, 3 + 2);
        rehearsal_run(run, 2);
        ck_assert_uint_eq(rehearsal_count(run, "referee", "inform", "verdict"), 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(it_believes_only_the_table)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_begin(run, fixture_miss);
    rehearsal_say(run, "white",
                  "[{performative: inform, receiver: referee, subject: contact, content: {time_s: 0, ball: red, "
                  "with: pocket, other: 0, speed: 1, at: [0, 0, 0]}}, "
                  "{performative: inform, receiver: referee, subject: situation, content: {stroke: 1}}]");
    ck_assert_double_eq(fixture_finish(run)->points, -1);
    rehearsal_destroy(&run);
}
END_TEST

/* As after taking over the memory of another program. */
static void judge_without_balls(muster_turn_t *turn)
{
    referee_memory_t *memory = turn->memory;
    if (turn->tick == 0) {
        memory->beliefs = (situation_t){0};
    }
    referee_role.act(turn);
}

START_TEST(a_referee_whose_memory_lacks_the_balls_looks_at_the_table_again)
{
    muster_role_t heir = referee_role;
    heir.act = judge_without_balls;
    const muster_engine_player_t players[] = {{"role:referee", &heir}, {0}};
    rehearsal_t *run = fixture_with(players, NULL);
    rehearsal_run(run, 1);
    ck_assert_int_eq(fixture_game(run)->state.phase, PHASE_AIMING);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(its_memory_shows_each_definition_as_the_balls_roll_and_as_it_is_redefined,
           an_added_rule_fires_once_in_a_stroke_even_before_the_balls_stop,
           a_cue_ball_that_no_rule_respots_is_fetched_for_its_turn,
           the_game_waits_for_a_killed_referee_which_then_judges_what_it_missed, it_believes_only_the_table,
           a_referee_whose_memory_lacks_the_balls_looks_at_the_table_again)
