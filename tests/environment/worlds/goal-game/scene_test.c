#include "drill.h"

START_TEST(the_scene_shows_soldiers_spawns_goals_and_payloads)
{
    rehearsal_t *drill = drill_new(NULL);
    ck_assert_uint_eq(goal_game_world.stage.scene(drill_campaign(drill), &drill->arena).entities.count, 4 + 2 + 5 + 1);
    ck_assert_str_eq(rehearsal_entity(drill, "red-1")->kind, "soldier");
    ck_assert_str_eq(rehearsal_entity(drill, "blue-spawn")->kind, "spawn");
    ck_assert_str_eq(rehearsal_entity(drill, "patrol")->kind, "goal");
    ck_assert_str_eq(rehearsal_entity(drill, "flag.payload")->kind, "payload");
    assert_at(drill, "blue-spawn", 40, 40);
    assert_at(drill, "patrol", 0, 20);
    ck_assert_str_eq(drill_detail(drill, "flag", "type")->text, "carry");
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(details_follow_the_game)
{
    rehearsal_t *drill = drill_new(NULL);
    drill_put(drill, "red-1", 2);
    drill_claim(drill, "red-1", "flag");
    drill_slay(drill, "red-2");
    drill_event(drill, "{set: {settings.goals.flag.priority: 7}}");
    ck_assert_str_eq(drill_detail(drill, "red-1", "goal")->text, "flag");
    ck_assert(drill_detail(drill, "red-1", "carrying")->boolean && drill_detail(drill, "red-1", "alive")->boolean);
    ck_assert(!drill_detail(drill, "red-2", "alive")->boolean && !drill_detail(drill, "red-2", "goal"));
    ck_assert_str_eq(drill_detail(drill, "flag.payload", "carrier")->text, "red-1");
    ck_assert_int_eq(drill_detail(drill, "flag", "priority")->integer, 7);
    rehearsal_destroy(&drill);
}
END_TEST

START_TEST(each_total_is_the_sum_over_the_teams)
{
    rehearsal_t *drill = drill_new(NULL);
    drill_campaign(drill)->state.tallies.items[0] = (campaign_tally_t){1, 2, 3, 4, 5};
    drill_campaign(drill)->state.tallies.items[1] = (campaign_tally_t){10, 20, 30, 40, 50};
    const char *names[] = {"deliveries", "roams", "auctions", "deaths", "respawns"};
    for (int64_t i = 0; i < 5; i++) {
        ck_assert_int_eq(drill_metric(drill, names[i]), 11 * (i + 1));
        ck_assert_int_eq(drill_metric(drill, arena_format(&drill->arena, "teams.blue.%s", names[i])), i + 1);
    }
    rehearsal_destroy(&drill);
}
END_TEST

UNIT_TESTS(the_scene_shows_soldiers_spawns_goals_and_payloads, details_follow_the_game,
           each_total_is_the_sum_over_the_teams)
