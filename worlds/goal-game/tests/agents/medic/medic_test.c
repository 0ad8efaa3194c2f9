/* The medic, alone with its patients and in whole games. A rehearsal checks the invariants after every tick. */
#include "../shipped_roles.h"
#include "support/full_size.h"

#include <inttypes.h>
#include <stdio.h>

static const muster_engine_player_t medics[] = {{"role:medic", &medic_role}, {0}};

#define battle_new(...) rehearsal_shipped(&goal_game_world, shipped_roles, "goal-game-combat", __VA_ARGS__)

START_TEST(the_nearest_medic_wins_the_patient)
{
    rehearsal_t *run = fixture_with(medics, FIXTURE_CARE, "agents.zed={role: medic, team: red}", NULL);
    fixture_put(run, "red-1", 14);
    fixture_put(run, "zed", 12);
    fixture_body(run, "red-1")->health = 20;
    rehearsal_run(run, 3);
    ck_assert_str_eq(fixture_owner(run, "heal"), "zed");
    rehearsal_run(run, 25); /* 16 m to come within range, and 8 ticks of healing */
    ck_assert_double_eq(fixture_body(run, "red-1")->health, 100);
    assert_at(run, "doc", 0, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_medic_leaves_the_hurt_for_the_dead)
{
    rehearsal_t *run = fixture_with(medics, FIXTURE_CARE, NULL);
    fixture_put(run, "red-1", 24);
    fixture_body(run, "red-1")->health = 20;
    rehearsal_run(run, 5);
    ck_assert_str_eq(fixture_owner(run, "heal"), "doc");
    fixture_kill(run, "red-2");
    rehearsal_run(run, 20);
    ck_assert_int_eq(rehearsal_tally(run, "revivals"), 1);
    ck_assert_int_eq(rehearsal_tally(run, "heals"), 0);
    rehearsal_run(run, 110);
    ck_assert_int_eq(rehearsal_tally(run, "heals"), 1);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(soldiers_fall_and_medics_heal_and_revive_on_every_seed)
{
    for (int seed = 1; seed <= sample_or_full(1, 20); seed++) {
        arena_t arena = {0};
        rehearsal_t *run = battle_new(arena_format(&arena, "seed=%d", seed), NULL);
        rehearsal_run(run, sample_or_full(3000, 9000));
        const char *counts[] = {"fallen", "heals", "revivals", "deliveries"};
        for (size_t i = 0; i < 4; i++) {
            printf("seed %d: %" PRId64 " %s\n", seed, rehearsal_tally(run, counts[i]), counts[i]);
            ck_assert_int_gt(rehearsal_tally(run, counts[i]), 0);
        }
        ck_assert_uint_eq(rehearsal_count(run, NULL, "not-understood", NULL), 0);
        ck_assert_uint_eq(rehearsal_count(run, NULL, "failure", NULL), 0);
        rehearsal_destroy(&run);
        arena_release(&arena);
    }
}
END_TEST

START_TEST(a_battle_goes_on_alike_in_new_processes_and_from_snapshots)
{
    rehearsal_t *run = battle_new("settings.health=20", "radio={loss: 0.1, jitter_ticks: 3}", NULL);
    rehearsal_run(run, 200);
    for (int i = 0; i < 10; i++) {
        rehearsal_t *fork = rehearsal_fork(run);
        muster_engine_set_forgetful(fork->engine, i % 5 == 0);
        rehearsal_run(run, 31);
        rehearsal_run(fork, 31);
        ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(run->engine));
        rehearsal_destroy(&fork);
    }
    ck_assert_int_gt(rehearsal_tally(run, "fallen"), 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(combat_settings_leave_no_mark_on_the_plain_game)
{
    rehearsal_t *plain = rehearsal_shipped(&goal_game_world, shipped_roles, "goal-game", NULL);
    rehearsal_t *tuned = rehearsal_shipped(&goal_game_world, shipped_roles, "goal-game",
                                           "settings.combat={range: 500, damage_per_s: 900, sight_detour: 9}",
                                           "settings.care={range: 500, heal_per_s: 900, heal_below: 1}", NULL);
    rehearsal_run(plain, 300);
    rehearsal_run(tuned, 300);
    ck_assert_uint_eq(muster_engine_digest(tuned->engine), muster_engine_digest(plain->engine));
    rehearsal_apply(tuned, "{set: {settings.combat.enabled: true}}");
    rehearsal_run(tuned, 30);
    ck_assert_int_gt(rehearsal_tally(tuned, "fallen"), 0);
    rehearsal_destroy(&tuned);
    rehearsal_destroy(&plain);
}
END_TEST

UNIT_TESTS(the_nearest_medic_wins_the_patient, a_medic_leaves_the_hurt_for_the_dead,
           soldiers_fall_and_medics_heal_and_revive_on_every_seed,
           a_battle_goes_on_alike_in_new_processes_and_from_snapshots, combat_settings_leave_no_mark_on_the_plain_game)
