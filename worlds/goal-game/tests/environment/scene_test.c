#include "tests/fixture.h"

START_TEST(the_scene_shows_soldiers_spawns_goals_and_payloads)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert_uint_eq(goal_game_world.stage.scene(fixture_game(run), &run->arena).entities.count, 4 + 2 + 5 + 1);
    ck_assert_str_eq(rehearsal_entity(run, "red-1")->kind, "soldier");
    ck_assert_str_eq(rehearsal_entity(run, "blue-spawn")->kind, "spawn");
    ck_assert_str_eq(rehearsal_entity(run, "patrol")->kind, "goal");
    ck_assert_str_eq(rehearsal_entity(run, "flag.payload")->kind, "payload");
    assert_at(run, "blue-spawn", 40, 40);
    assert_at(run, "patrol", 0, 20);
    ck_assert_str_eq(fixture_detail(run, "flag", "type")->text, "carry");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(details_follow_the_game)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_put(run, "red-1", 2);
    fixture_claim(run, "red-1", "flag");
    fixture_kill(run, "red-2");
    rehearsal_apply(run, "{set: {settings.goals.flag.priority: 7}}");
    ck_assert_str_eq(fixture_detail(run, "red-1", "goal")->text, "flag");
    ck_assert(fixture_detail(run, "red-1", "carrying")->boolean && fixture_detail(run, "red-1", "alive")->boolean);
    ck_assert(!fixture_detail(run, "red-2", "alive")->boolean && !fixture_detail(run, "red-2", "goal"));
    ck_assert_str_eq(fixture_detail(run, "flag.payload", "carrier")->text, "red-1");
    ck_assert_int_eq(fixture_detail(run, "flag", "priority")->integer, 7);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_shows_its_health_and_the_dead_fade)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_body(run, "red-1")->health = 25;
    fixture_kill(run, "red-2");
    const entity_t *weak = rehearsal_entity(run, "red-1");
    const entity_t *dead = rehearsal_entity(run, "red-2");
    ck_assert(weak->has_gauge && weak->gauge == 0.25 && !weak->has_faded);
    ck_assert(dead->has_faded && dead->faded && !dead->has_gauge);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_path_lists_the_bends_on_the_way_to_the_target)
{
    rehearsal_t *run = fixture_new(NULL);
    ck_assert(!rehearsal_entity(run, "red-1")->has_path);
    fixture_claim(run, "red-1", "flag");
    const entity_t *soldier = rehearsal_entity(run, "red-1");
    ck_assert_uint_eq(soldier->path.count, 1);
    ck_assert_double_eq(soldier->path.items[0].x, 20);

    fixture_put(run, "red-1", 6);
    soldier = rehearsal_entity(run, "red-1");
    ck_assert_uint_eq(soldier->path.count, 2);

    fixture_put(run, "red-1", 2);
    rehearsal_run(run, 1);
    soldier = rehearsal_entity(run, "red-1");
    ck_assert_double_eq(soldier->path.items[soldier->path.count - 1].x, 40);
    ck_assert_str_eq(rehearsal_entity(run, "flag.payload")->link, "red-1");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(each_total_is_the_sum_over_the_teams)
{
    rehearsal_t *run = fixture_new(NULL);
    fixture_game(run)->state.tallies.items[0] = (goal_game_tally_t){1, 2, 3, 4, 5};
    fixture_game(run)->state.tallies.items[1] = (goal_game_tally_t){10, 20, 30, 40, 50};
    const char *names[] = {"deliveries", "roams", "auctions", "deaths", "respawns"};
    for (int64_t i = 0; i < 5; i++) {
        ck_assert_int_eq(rehearsal_tally(run, names[i]), 11 * (i + 1));
        ck_assert_int_eq(rehearsal_tally(run, arena_format(&run->arena, "teams.blue.%s", names[i])), i + 1);
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(the_scene_shows_soldiers_spawns_goals_and_payloads, details_follow_the_game,
           a_soldier_shows_its_health_and_the_dead_fade, a_path_lists_the_bends_on_the_way_to_the_target,
           each_total_is_the_sum_over_the_teams)
