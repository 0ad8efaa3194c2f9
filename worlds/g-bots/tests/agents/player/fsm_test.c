/* How well the state machine plays. With MUSTER_FULL_SIZE set, the main figures are over 100 episodes. */
#include "support/full_size.h"
#include "support/unsanitized.h"
#include "tests/fixture.h"

#include <muster/alloc.h>
#include <stdio.h>

enum { WHOLE_EPISODE = 1000000 };

#define DUEL(a, b) \
    "agents={a: {role: player, settings: " a "}, b: {role: player, settings: " b "}, referee: {role: referee}}"
#define AS_SHIPPED "version=1"

typedef struct {
    int episodes, decided, won_by_first;
    int64_t hits_on_first, throws_of_second, ticks;
} record_t;

static record_t play(const char *scenario, const char *cast, const char *change, int episodes)
{
    record_t record = {.episodes = episodes};
    for (int seed = 1; seed <= record.episodes; seed++) {
        arena_t arena = {0};
        rehearsal_t *run = rehearsal_long(&g_bots_world, fixture_everybody, scenario, cast, change,
                                          arena_format(&arena, "seed=%d", seed), NULL);
        rehearsal_run(run, WHOLE_EPISODE);
        const gbots_t *game = fixture_game(run);
        const char *winner = game->state.result.winner;
        record.decided += (double)game->state.ticks_played < game->settings->time_limit_s * game->tick_rate;
        record.won_by_first += winner && strcmp(winner, game->bots[0].name) == 0;
        record.hits_on_first += game->bots[0].state->tally.hits_taken;
        record.throws_of_second += game->bots[1].state->tally.throws;
        record.ticks += game->state.ticks_played;
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
    printf("%s %s: of %d episodes %d ended in time and the first bot won %d; it took %ld hits, and the second threw "
           "%ld times; mean length %.0f s\n",
           scenario, cast, record.episodes, record.decided, record.won_by_first, (long)record.hits_on_first,
           (long)record.throws_of_second, (double)record.ticks / 30 / record.episodes);
    fflush(stdout);
    return record;
}

START_TEST(it_beats_a_random_player)
{
    record_t record = play("g-bots", DUEL("{}", "{kind: random}"), AS_SHIPPED, sample_or_full(6, 100));
    ck_assert_int_ge(100L * record.won_by_first, 95L * record.episodes);
}
END_TEST

/* Nobody is ejected, so both face the same opponent for the same time. */
START_TEST(evasion_halves_the_hits_taken)
{
    static const char *const endless =
        "events=[{tick: 0, set: {settings.hits_to_eject: 999, settings.time_limit_s: 60}}]";
    record_t bold = play("g-bots", DUEL("{evade: false}", "{}"), endless, sample_or_full(6, 100));
    record_t wary = play("g-bots", DUEL("{evade: true}", "{}"), endless, sample_or_full(6, 100));
    ck_assert_int_gt(bold.hits_on_first, bold.episodes);
    int percent = sample_or_full(75, 50); /* a few episodes scatter too widely for the true bound */
    ck_assert_int_le(100 * wary.hits_on_first, percent * bold.hits_on_first);
}
END_TEST

static void assert_end_in_time(record_t record)
{
    ck_assert_int_ge(100L * record.decided, 90L * record.episodes);
}

START_TEST(its_duels_end_before_the_time_limit)
{
    assert_end_in_time(play("g-bots", DUEL("{}", "{}"), AS_SHIPPED, sample_or_full(2, 100)));
}
END_TEST

START_TEST(its_games_of_four_end_before_the_time_limit)
{
    assert_end_in_time(play("g-bots", AS_SHIPPED, AS_SHIPPED, sample_or_full(1, 100)));
}
END_TEST

START_TEST(it_plays_to_the_end_under_uniform_gravity_and_none_and_among_moving_planets)
{
    assert_end_in_time(play("g-bots-uniform", AS_SHIPPED, AS_SHIPPED, sample_or_full(1, 20)));
    assert_end_in_time(play("g-bots-zero", AS_SHIPPED, AS_SHIPPED, sample_or_full(1, 20)));
    assert_end_in_time(play("g-bots-orbits", AS_SHIPPED, AS_SHIPPED, sample_or_full(1, 20)));
}
END_TEST

START_TEST(every_aim_wins_against_a_bot_that_stands_still)
{
    static const char *const casts[] = {DUEL("{aim: straight}", "{kind: idle}"),
                                        DUEL("{aim: simulate}", "{kind: idle}"), DUEL("{aim: neural}", "{kind: idle}")};
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        record_t record = play("g-bots", casts[i], AS_SHIPPED, 1);
        ck_assert_int_eq(record.won_by_first, 1);
    }
}
END_TEST

UNIT_TESTS(unsanitized(it_beats_a_random_player), unsanitized(evasion_halves_the_hits_taken),
           unsanitized(its_duels_end_before_the_time_limit), its_games_of_four_end_before_the_time_limit,
           it_plays_to_the_end_under_uniform_gravity_and_none_and_among_moving_planets,
           every_aim_wins_against_a_bot_that_stands_still)
