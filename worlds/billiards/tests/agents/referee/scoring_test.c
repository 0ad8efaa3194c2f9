/* The shipped scoring rules, stroke by stroke, under both rule sets. */
#include "tests/fixture.h"

static const char *const rule_sets[] = {"settings.rules=paper", "settings.rules=modern"};

/* Every combination, played by white near the middle pocket. The letters are the balls' initials. */
static const struct {
    setup_t setup;
    const char *hit; /* by the cue ball, in order */
    const char *potted;
    double points;
} combinations[] = {
    {{{1.7, 0.66}, {1.77, 0.85}, {1.7, 0.78}, 94, 1}, "r", "", 0},
    {{{1.72, 0.7}, {1.77, 0.66}, {1.75, 0.84}, 79, 1}, "r", "r", 3},
    {{{1.76, 0.69}, {1.82, 0.86}, {1.8, 0.8}, 69, 1.5}, "r", "y", 2},
    {{{1.87, 0.72}, {1.76, 0.86}, {1.82, 0.82}, 122, 1}, "r", "yr", 5},
    {{{1.78, 0.74}, {1.75, 0.68}, {1.71, 0.85}, 99, 3.5}, "r", "w", 3},
    {{{1.84, 0.77}, {1.73, 0.68}, {1.76, 0.86}, 119, 4}, "r", "wr", 6},
    {{{1.74, 0.8}, {1.86, 0.8}, {1.8, 0.8}, 50, 3}, "r", "wy", 5},
    {{{1.81, 0.73}, {1.75, 0.86}, {1.79, 0.81}, 129, 3.5}, "r", "wyr", 8},
    {{{1.71, 0.79}, {1.78, 0.82}, {1.76, 0.76}, 77, 0.5}, "y", "", 0},
    {{{1.83, 0.72}, {1.82, 0.78}, {1.82, 0.84}, 121, 1.5}, "y", "r", 3},
    {{{1.76, 0.68}, {1.76, 0.74}, {1.85, 0.86}, 76, 1.5}, "y", "y", 2},
    {{{1.78, 0.73}, {1.78, 0.8}, {1.82, 0.86}, 85, 1.5}, "y", "yr", 5},
    {{{1.74, 0.66}, {1.84, 0.77}, {1.72, 0.78}, 67, 3.5}, "y", "w", 2},
    {{{1.87, 0.66}, {1.77, 0.72}, {1.7, 0.72}, 124, 4}, "y", "wr", 5},
    {{{1.78, 0.69}, {1.75, 0.86}, {1.7, 0.82}, 83, 1}, "y", "wy", 4},
    {{{1.86, 0.68}, {1.81, 0.81}, {1.76, 0.86}, 123, 2.5}, "y", "wyr", 7},
    {{{1.85, 0.76}, {1.72, 0.74}, {1.85, 0.68}, 91, 1.5}, "ry", "", 2},
    {{{1.7, 0.74}, {1.81, 0.75}, {1.73, 0.8}, 62, 1.5}, "ry", "r", 5},
    {{{1.81, 0.72}, {1.79, 0.82}, {1.86, 0.75}, 94, 2.5}, "ry", "y", 4},
    {{{1.74, 0.77}, {1.82, 0.85}, {1.75, 0.85}, 70, 2.5}, "ry", "yr", 7},
    {{{1.72, 0.72}, {1.85, 0.86}, {1.81, 0.75}, 50, 2}, "ry", "w", 5},
    {{{1.76, 0.73}, {1.85, 0.81}, {1.75, 0.85}, 88, 1}, "ry", "wr", 8},
    {{{1.74, 0.67}, {1.82, 0.86}, {1.83, 0.75}, 64, 2.5}, "ry", "wy", 7},
    {{{1.85, 0.7}, {1.71, 0.78}, {1.81, 0.82}, 127, 4}, "ry", "wyr", 10},
    {{{1.83, 0.72}, {1.84, 0.82}, {1.73, 0.83}, 91, 0.5}, "yr", "", 2},
    {{{1.76, 0.69}, {1.82, 0.69}, {1.79, 0.83}, 50, 0.5}, "yr", "r", 5},
    {{{1.81, 0.69}, {1.79, 0.78}, {1.71, 0.69}, 108, 0.5}, "yr", "y", 4},
    {{{1.8, 0.73}, {1.82, 0.86}, {1.76, 0.86}, 92, 2}, "yr", "yr", 7},
    {{{1.8, 0.69}, {1.85, 0.72}, {1.71, 0.85}, 93, 1.5}, "yr", "w", 4},
    {{{1.76, 0.68}, {1.83, 0.71}, {1.82, 0.86}, 58, 2}, "yr", "wr", 7},
    {{{1.83, 0.66}, {1.82, 0.82}, {1.75, 0.77}, 96, 3}, "yr", "wy", 6},
    {{{1.76, 0.73}, {1.8, 0.84}, {1.86, 0.79}, 51, 2}, "yr", "wyr", 9},
};

/* Reads what the table told the referee. */
static void assert_story(const rehearsal_t *run, const char *hit, const char *potted)
{
    char order[SHOT_BALLS] = "";
    size_t pots = 0;
    for (size_t i = 0; i < run->log_count; i++) {
        const contact_t *contact = as_contact(&run->log[i].message);
        if (contact && contact->with == OBSTACLE_POCKET) {
            ck_assert_ptr_nonnull(strchr(potted, ball_name(contact->ball)[0]));
            pots++;
        } else if (contact && contact->with == OBSTACLE_BALL && contact->ball == BALL_WHITE &&
                   !strchr(order, ball_name(contact->other)[0])) {
            order[strlen(order)] = ball_name(contact->other)[0];
        }
    }
    ck_assert_str_eq(order, hit);
    ck_assert_uint_eq(pots, strlen(potted));
}

START_TEST(the_scores_of_one_stroke_add_up)
{
    for (size_t rules = 0; rules < 2; rules++) {
        rehearsal_t *run = fixture_new(rule_sets[rules], "settings.scoring.target_score=1000", NULL);
        for (size_t i = 0; i < COUNT_OF(combinations); i++) {
            double earlier = fixture_game(run)->state.board.current_break;
            const verdict_t *verdict = fixture_play(run, combinations[i].setup);
            assert_story(run, combinations[i].hit, combinations[i].potted);
            ck_assert_double_eq(verdict->points, combinations[i].points);
            ck_assert(verdict->cannon == (strlen(combinations[i].hit) == 2) && !verdict->miss);
            ck_assert_int_eq(verdict->board.turn, verdict->points > 0 ? BALL_WHITE : BALL_YELLOW);
            ck_assert_double_eq(verdict->board.current_break, verdict->points > 0 ? earlier + verdict->points : 0);
            if (verdict->points == 0) {
                fixture_play(run, fixture_safety);
            }
        }
        ck_assert_int_eq(rehearsal_metric(run, "cannons")->integer, 16);
        ck_assert_int_eq(rehearsal_metric(run, "in_offs")->integer, 16);
        ck_assert_int_eq(rehearsal_metric(run, "pots")->integer, 32);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(yellow_scores_as_white_does)
{
    for (size_t rules = 0; rules < 2; rules++) {
        rehearsal_t *run = fixture_new(rule_sets[rules], NULL);
        fixture_play(run, fixture_safety);
        ck_assert_double_eq(fixture_play(run, fixture_cannon)->points, 2);
        ck_assert_double_eq(fixture_play(run, fixture_pot_red)->points, 3);
        ck_assert_double_eq(fixture_play(run, fixture_pot_opponent)->points, 2);
        ck_assert_double_eq(fixture_play(run, fixture_in_off)->points, 3);
        scoreboard_t board = fixture_play(run, fixture_safety)->board;
        ck_assert(board.turn == BALL_WHITE && board.white_total == 0 && board.yellow_total == 10 &&
                  board.best_break == 10);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(an_in_off_from_both_balls_at_once_counts_as_from_the_opponent)
{
    for (size_t rules = 0; rules < 2; rules++) {
        rehearsal_t *run = fixture_new(rule_sets[rules], NULL);
        const verdict_t *verdict = fixture_play(run, (setup_t){{1.7845, 0.5}, {1.7325, 0.8}, {1.8365, 0.8}, 90, 0.8});
        const contact_t *contacts = fixture_game(run)->state.contacts.items;
        ck_assert(contacts[0].time_s == contacts[1].time_s && contacts[2].with == OBSTACLE_POCKET);
        ck_assert_double_eq(verdict->points, 2 + 2);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_miss_ends_the_turn_and_costs_the_striker_or_pays_the_opponent)
{
    const struct {
        size_t rules;
        setup_t setup;
        double points, white, yellow;
    } cases[] = {{0, fixture_miss, -1, 1, 0},
                 {0, fixture_coup, -3, -1, 0},
                 {1, fixture_miss, 0, 2, 2},
                 {1, fixture_coup, 0, 2, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rehearsal_t *run = fixture_new(rule_sets[cases[i].rules], NULL);
        fixture_play(run, fixture_cannon);
        const verdict_t *verdict = fixture_play(run, cases[i].setup);
        ck_assert(verdict->miss && verdict->board.turn == BALL_YELLOW && verdict->points == cases[i].points);
        ck_assert_double_eq(rehearsal_metric(run, "score.white")->real, cases[i].white);
        ck_assert_double_eq(rehearsal_metric(run, "score.yellow")->real, cases[i].yellow);
        ck_assert_int_eq(rehearsal_metric(run, "misses")->integer, 1);
        rehearsal_destroy(&run);
    }
}
END_TEST

/* Plays a stroke that must keep the table so many times. */
static void repeat(rehearsal_t *run, setup_t setup, int times)
{
    for (int i = 0; i < times; i++) {
        ck_assert_int_eq(fixture_play(run, setup)->board.turn, BALL_WHITE);
    }
}

static void assert_break_ends(rehearsal_t *run, setup_t setup, double white, double yellow)
{
    scoreboard_t board = fixture_play(run, setup)->board;
    ck_assert_int_eq(board.turn, BALL_YELLOW);
    ck_assert_double_eq(board.white_total, white);
    ck_assert_double_eq(board.yellow_total, yellow);
}

START_TEST(the_paper_ends_a_break_after_too_many_strokes_without_a_pot_and_has_no_other_limit)
{
    rehearsal_t *run = fixture_new("settings.scoring.target_score=1000", "settings.scoring.cannon_limit=2", NULL);
    repeat(run, fixture_cannon, 10);
    repeat(run, fixture_pot_red, 16);
    repeat(run, fixture_cannon, 10);
    assert_break_ends(run, fixture_in_off, 20 + 48 + 20 + 3, 0);
    assert_lies_at(run, "white", 0.737, -0.146);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_modern_game_allows_75_cannons_in_a_row)
{
    rehearsal_t *run = fixture_new(rule_sets[1], "settings.scoring.target_score=1000", NULL);
    repeat(run, fixture_cannon, 1);
    repeat(run, fixture_in_off, 1);
    repeat(run, fixture_cannon, 75);
    assert_break_ends(run, fixture_cannon, 2 + 3 + 150, 2);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_modern_game_allows_15_hazards_in_a_row)
{
    rehearsal_t *run = fixture_new(rule_sets[1], "settings.scoring.target_score=1000", NULL);
    repeat(run, fixture_pot_red, 1);
    repeat(run, fixture_cannon, 1);
    repeat(run, fixture_pot_red, 8);
    repeat(run, fixture_in_off, 7);
    assert_break_ends(run, fixture_pot_red, 3 + 2 + 45, 2);
    rehearsal_destroy(&run);
}
END_TEST

static void assert_respotted(rehearsal_t *run, ball_t ball, bool in_hand, double x, double y)
{
    ck_assert_uint_eq(rehearsal_count(run, "referee", "request", "respot"), 1);
    const respot_t *respot = as_respot(rehearsal_last(run, "referee", "request", "respot"));
    ck_assert(respot->ball == ball && respot->in_hand == in_hand && fixture_game(run)->in_hand[ball] == in_hand);
    assert_lies_at(run, ball_name(ball), x, y);
}

START_TEST(each_potted_ball_returns_to_its_own_spot_at_its_own_time)
{
    for (size_t rules = 0; rules < 2; rules++) {
        rehearsal_t *run = fixture_new(rule_sets[rules], NULL);
        fixture_play(run, fixture_in_off);
        assert_respotted(run, BALL_WHITE, true, 0.737, 0);
        fixture_play(run, fixture_pot_red);
        assert_respotted(run, BALL_RED, false, 3.245, 0);
        fixture_play(run, fixture_pot_opponent);
        ck_assert(!rehearsal_last(run, "referee", "request", "respot") && rehearsal_entity(run, "yellow")->faded);
        fixture_strike(run, 0, 0.1);
        ck_assert_double_le(fixture_finish(run)->points, 0);
        assert_respotted(run, BALL_YELLOW, true, 0.737, 0);
        fixture_play(run, fixture_coup);
        assert_respotted(run, BALL_YELLOW, false, 0.737, -0.146);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(an_occupied_spot_gives_way_to_the_first_free_spare_one)
{
    for (size_t rules = 0; rules < 2; rules++) {
        rehearsal_t *run = fixture_new(rule_sets[rules], NULL);
        setup_t blocked = fixture_pot_red;
        memcpy(blocked.opponent, (double[]){3.245, 0.05}, sizeof blocked.opponent);
        fixture_play(run, blocked);
        assert_respotted(run, BALL_RED, false, 3.569 * 0.75, 0);
        fixture_begin(run, blocked);
        fixture_set(run, "settings.bumpers.a: [2.67, 0, 0.05]");
        fixture_finish(run);
        assert_respotted(run, BALL_RED, false, 3.569 / 2, 0);
        fixture_begin(run, blocked);
        fixture_set(run, "settings.bumpers.b: [1.78, 0, 0.05]");
        fixture_finish(run);
        assert_respotted(run, BALL_RED, false, 0.737, 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_game_ends_at_the_target_score_or_the_stroke_limit)
{
    const char *ends[] = {"settings.scoring.target_score=5", "settings.scoring.stroke_limit=2"};
    for (size_t i = 0; i < 4; i++) {
        rehearsal_t *run = fixture_new(rule_sets[i / 2], ends[i % 2], NULL);
        ck_assert(!fixture_play(run, fixture_cannon)->game_over);
        ck_assert(fixture_play(run, fixture_pot_red)->game_over && billiards_world.stage.finished(fixture_game(run)));
        ck_assert_double_eq(rehearsal_metric(run, "score.white")->real, 5);
        ck_assert_str_eq(rehearsal_metric(run, "winner")->text, "white");
        rehearsal_destroy(&run);
    }
}
END_TEST

UNIT_TESTS(the_scores_of_one_stroke_add_up, yellow_scores_as_white_does,
           an_in_off_from_both_balls_at_once_counts_as_from_the_opponent,
           a_miss_ends_the_turn_and_costs_the_striker_or_pays_the_opponent,
           the_paper_ends_a_break_after_too_many_strokes_without_a_pot_and_has_no_other_limit,
           the_modern_game_allows_75_cannons_in_a_row, the_modern_game_allows_15_hazards_in_a_row,
           each_potted_ball_returns_to_its_own_spot_at_its_own_time,
           an_occupied_spot_gives_way_to_the_first_free_spare_one, a_game_ends_at_the_target_score_or_the_stroke_limit)
