/* What becomes of the state machine's throws in play. With MUSTER_FULL_SIZE set, the figures are over 40 minutes. */
#include "support/full_size.h"
#include "support/unsanitized.h"
#include "tests/fixture.h"

#include <muster/alloc.h>
#include <stdio.h>

enum { A_MINUTE = 1800 };

/* In m. A rock at full speed falls less than a bot's radius on the way. */
static const double short_range = 6;

typedef struct {
    int64_t throws, hits;
} score_t;

typedef struct {
    score_t near, far, flying;
} record_t;

/* Books each throw of the first bot, and its hit, under the distance between the bots as it was let go,
 * unless the target was in flight. */
static void watch(rehearsal_t *run, record_t *record)
{
    const gbots_t *game = fixture_game(run);
    const bot_t *thrower = &game->bots[0], *target = &game->bots[1];
    score_t *booked[GBOTS_MAX_ROCKS] = {0};
    for (int tick = 0; tick < A_MINUTE; tick++) {
        const rock_t *held = gbots_rock_held(game, thrower);
        double distance = vec2_distance(thrower->body->at, target->body->at);
        bool flies = !gbots_is_grounded(game, target->body);
        gbots_tally_t before = thrower->state->tally;
        rehearsal_run(run, 1);
        if (thrower->state->tally.throws > before.throws) {
            booked[held - game->rocks] = flies                    ? &record->flying
                                         : distance < short_range ? &record->near
                                                                  : &record->far;
            booked[held - game->rocks]->throws++;
        }
        for (size_t i = 0; i < game->rock_count; i++) {
            if (booked[i] && game->rocks[i].state->status != GBOTS_ROCK_STATUS_THROWN) {
                booked[i]->hits += thrower->state->tally.hits > before.hits;
                booked[i] = NULL;
            }
        }
    }
}

static record_t throw_at(const char *target, const char *aim, int rocks, int minutes)
{
    record_t record = {{0}};
    for (int seed = 1; seed <= minutes; seed++) {
        arena_t arena = {0};
        const char *cast = arena_format(&arena,
                                        "agents={a: {role: player, settings: {aim: %s}}, "
                                        "b: {role: player, settings: %s}, referee: {role: referee}}",
                                        aim, target);
        rehearsal_t *run = rehearsal_long(
            &g_bots_world, fixture_everybody, "g-bots", cast, "settings.hits_to_eject=999",
            arena_format(&arena, "settings.rocks.rock.count=%d", rocks), arena_format(&arena, "seed=%d", seed), NULL);
        watch(run, &record);
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
    printf("%s at %s: %ld of %ld throws hit from under %g m, %ld of %ld from further, and %ld of %ld in flight\n", aim,
           target, record.near.hits, record.near.throws, short_range, record.far.hits, record.far.throws,
           record.flying.hits, record.flying.throws);
    fflush(stdout);
    return record;
}

/* With one rock nothing is in the way, so the real throw must be the one that was planned. */
START_TEST(from_afar_the_simulator_hits_a_still_bot_more_often_than_straight_aim)
{
    int minutes = sample_or_full(5, 40);
    score_t straight = throw_at("{kind: idle}", "straight", 1, minutes).far;
    score_t simulate = throw_at("{kind: idle}", "simulate", 1, minutes).far;
    score_t neural = throw_at("{kind: idle}", "neural", 1, minutes).far;
    ck_assert_int_gt(10 * simulate.hits, 9 * simulate.throws);
    ck_assert_int_gt(simulate.hits * straight.throws, straight.hits * simulate.throws);
    ck_assert_int_gt(2 * neural.hits, neural.throws);
}
END_TEST

START_TEST(a_bot_that_evades_escapes_most_throws_on_the_ground_and_few_sure_shots_in_flight)
{
    static const char *const aims[] = {"straight", "simulate", "neural"};
    for (size_t i = 0; i < COUNT_OF(aims); i++) {
        record_t record = throw_at("{evade: true}", aims[i], 12, sample_or_full(2, 40));
        ck_assert_int_lt(2 * (record.near.hits + record.far.hits), record.near.throws + record.far.throws);
        ck_assert(i == 0 || 2 * record.flying.hits > record.flying.throws);
    }
}
END_TEST

START_TEST(it_does_not_catch_the_rock_that_it_has_just_thrown)
{
    rehearsal_t *run = fixture_with(fixture_everybody, "agents.b.settings.kind=idle", "settings.bot.catch_speed=50",
                                    "settings.bot.reach=3", "settings.hits_to_eject=1");
    rehearsal_run(run, 300);
    ck_assert_int_eq(rehearsal_tally(run, "throws"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "hits"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(the_seed_and_not_the_name_decides_who_throws_first_in_an_even_fight)
{
    int leads[2] = {0};
    for (int seed = 1; seed <= 40; seed++) {
        arena_t arena = {0};
        rehearsal_t *run = fixture_with(fixture_everybody, "agents.b.settings.at=[4, 0.7]",
                                        "settings.rocks.other={at: [5.2, 0.3], material: stone}",
                                        arena_format(&arena, "seed=%d", seed));
        const bot_t *bots = fixture_game(run)->bots;
        for (int tick = 0; tick < 300 && bots[0].state->tally.throws + bots[1].state->tally.throws == 0; tick++) {
            rehearsal_run(run, 1);
        }
        leads[0] += bots[0].state->tally.throws > bots[1].state->tally.throws;
        leads[1] += bots[1].state->tally.throws > bots[0].state->tally.throws;
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
    ck_assert_int_ge(leads[0], 8);
    ck_assert_int_ge(leads[1], 8);
}
END_TEST

UNIT_TESTS(unsanitized(from_afar_the_simulator_hits_a_still_bot_more_often_than_straight_aim),
           unsanitized(a_bot_that_evades_escapes_most_throws_on_the_ground_and_few_sure_shots_in_flight),
           it_does_not_catch_the_rock_that_it_has_just_thrown,
           the_seed_and_not_the_name_decides_who_throws_first_in_an_even_fight)
