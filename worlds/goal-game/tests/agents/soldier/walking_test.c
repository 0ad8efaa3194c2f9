#include "../shipped_roles.h"

/* Runs until the metric rises, and returns the number of ticks in which red-1 moved. */
static int strides_until(rehearsal_t *run, const char *metric)
{
    int strides = 0;
    while (rehearsal_tally(run, metric) == 0 && muster_engine_tick(run->engine) < 1000) {
        vec3_t before = rehearsal_entity(run, "red-1")->position;
        rehearsal_run(run, 1);
        strides += vec3_distance(before, rehearsal_entity(run, "red-1")->position) > 0;
    }
    ck_assert_ptr_null(rehearsal_last(run, "environment", "refuse", NULL));
    return strides;
}

START_TEST(a_soldier_takes_a_shortest_path_at_full_speed)
{
    rehearsal_t *run = fixture_with_roles("agents.red.count=1", NULL);
    fixture_put(run, "red-1", 20);
    ck_assert_int_eq(strides_until(run, "teams.red.deliveries"), 60 + 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(no_part_of_a_stride_is_lost_at_a_corner)
{
    rehearsal_t *run = fixture_with_roles("agents.red.count=1", "settings.speed=40", NULL);
    fixture_put(run, "red-1", 20);
    ck_assert_int_eq(strides_until(run, "teams.red.deliveries"), (60 + 20) / 4);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_soldier_turns_round_when_that_is_shorter)
{
    rehearsal_t *run = fixture_with_roles("agents.red.count=1", NULL);
    fixture_body(run, "red-1")->place = (place_t){7, 12, 3};
    ck_assert_int_eq(strides_until(run, "teams.red.deliveries"), 3 + 10 + 20);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_path_longer_than_one_move_is_planned_in_parts)
{
    const struct {
        const char *speed;
        int strides;
    } cases[] = {{"settings.speed=10", 149}, {"settings.speed=10000", 3}};
    for (size_t i = 0; i < 2; i++) {
        rehearsal_t *run =
            fixture_with_roles("settings={starts: {red: [0, 0, 0]}, spawn_radius: 0, goals: {end: {type: "
                               "roam, team: red, at: [149, 0, 0]}}}",
                               "settings.map=" WORLD_ROOT "/tests/agents/soldier/corridor.map",
                               "agents={red-1: {role: soldier, team: red}}", cases[i].speed, NULL);
        ck_assert_int_eq(strides_until(run, "roams"), cases[i].strides);
        rehearsal_destroy(&run);
    }
}
END_TEST

UNIT_TESTS(a_soldier_takes_a_shortest_path_at_full_speed, no_part_of_a_stride_is_lost_at_a_corner,
           a_soldier_turns_round_when_that_is_shorter, a_path_longer_than_one_move_is_planned_in_parts)
