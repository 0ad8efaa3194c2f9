#include "support/full_size.h"
#include "tests/fixture.h"

#include <stdio.h>

enum { RULES = 30, PLAYERS = 12, TICK_RATE = 20, STALL_S = 20 };

typedef struct {
    int64_t fired[RULES];
    double scored[PLAYERS];
    double goals;
    int with_goal;
    int wins[SIDE_COUNT];
    int64_t longest_lull; /* in ticks from one incident to the next */
} season_t;

static void note_incidents(season_t *season, const rehearsal_t *run)
{
    int64_t last = 0;
    for (size_t i = 0; i <= run->log_count; i++) {
        const incident_t *incident = i < run->log_count ? as_incident(&run->log[i].message) : NULL;
        if (incident || i == run->log_count) {
            int64_t tick = incident ? run->log[i].message.tick : muster_engine_tick(run->engine);
            season->longest_lull = tick - last > season->longest_lull ? tick - last : season->longest_lull;
            last = tick;
        }
        if (incident && incident->event == INCIDENT_KIND_GOAL) {
            season->scored[fixture_player(run, incident->player) - fixture_game(run)->state.players.items]++;
        }
    }
}

static void play_match(season_t *season, int seed)
{
    arena_t arena = {0};
    rehearsal_t *run = FIXTURE_MATCH("ball-game", arena_format(&arena, "seed=%d", seed));
    rehearsal_run(run, (int64_t)300 * TICK_RATE);
    assert_value(rehearsal_metric(run, "period"), "over");
    ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "reason"), 0);
    const value_t *rules = rehearsal_metric(run, "rules");
    for (size_t i = 0; i < RULES; i++) {
        season->fired[i] += value_at(rules, i)->integer;
    }
    season->goals += rehearsal_measure(run, "goals");
    season->with_goal += rehearsal_measure(run, "goals") > 0;
    season->wins[SIDE_RED] += rehearsal_measure(run, "teams.red.lead") > 0;
    season->wins[SIDE_BLUE] += rehearsal_measure(run, "teams.blue.lead") > 0;
    note_incidents(season, run);
    rehearsal_destroy(&run);
    arena_release(&arena);
}

static double chi_square(const double *counts, size_t count, double total)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += pow(counts[i] - total / (double)count, 2) / (total / (double)count);
    }
    return sum;
}

START_TEST(over_many_matches_every_rule_fires_none_stalls_and_no_side_or_name_is_favoured)
{
    int matches = sample_or_full(6, 100);
    season_t season = {0};
    for (int seed = 1; seed <= matches; seed++) {
        play_match(&season, seed);
    }
    int64_t rarest = INT64_MAX;
    for (size_t i = 0; i < RULES; i++) {
        rarest = season.fired[i] < rarest ? season.fired[i] : rarest;
    }
    int red = season.wins[SIDE_RED];
    int blue = season.wins[SIDE_BLUE];
    double by_name = chi_square(season.scored, PLAYERS, season.goals);
    printf("%d matches, %d with a goal, %g goals; red won %d and blue %d; chi-square of the scorers %.1f;"
           " rarest rule fired %d times; longest lull %g s\n",
           matches, season.with_goal, season.goals, red, blue, by_name, (int)rarest,
           (double)season.longest_lull / TICK_RATE);
    fflush(stdout);
    ck_assert_int_gt(rarest, 0);
    ck_assert_int_lt(season.longest_lull, (int64_t)STALL_S * TICK_RATE);
    ck_assert_double_ge(season.with_goal, 0.9 * matches);
    /* A sign test, and 11 degrees of freedom. Both at the 1% level, since any change to the game draws a new sample. */
    ck_assert_double_le(abs(red - blue), 2.576 * sqrt(red + blue));
    ck_assert_double_lt(by_name, 24.72);
}
END_TEST

START_TEST(one_a_side_and_fifty_a_side_both_score)
{
    static const char *const sizes[] = {"settings.team_size=1", "settings.team_size=50"};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run = FIXTURE_MATCH("ball-game-contagion", sizes[i]);
        const ball_game_t *match = fixture_game(run);
        ck_assert_uint_eq(match->count, i == 0 ? 2 : 100);
        while (match->state.period == PERIOD_PLAYING) {
            rehearsal_run(run, 1);
        }
        ck_assert_int_eq(match->state.period, PERIOD_SCORED);
        ck_assert_uint_eq(rehearsal_count(run, NULL, NULL, "reason"), 0);
        rehearsal_destroy(&run);
    }
}
END_TEST

START_TEST(a_snapshot_at_any_tick_resumes_to_the_same_digest)
{
    rehearsal_t *run = FIXTURE_MATCH("ball-game-contagion", "settings.team_size=2", "settings.field.length=30",
                                     "settings.rules.emotions.joy.decay=0.1");
    for (int i = 0; i < 20; i++) {
        rehearsal_t *fork = rehearsal_fork(run);
        rehearsal_run(run, 29);
        rehearsal_run(fork, 29);
        ck_assert(muster_engine_digest(fork->engine) == muster_engine_digest(run->engine));
        rehearsal_destroy(&fork);
    }
    ck_assert_double_gt(rehearsal_measure(run, "goals"), 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(over_many_matches_every_rule_fires_none_stalls_and_no_side_or_name_is_favoured,
           one_a_side_and_fifty_a_side_both_score, a_snapshot_at_any_tick_resumes_to_the_same_digest)
