#include "environment/goal_game.h"

#include "tests/fixture.h"

#include <muster/toolkit/map.h>
#include <string.h>

#define WITH_FORT "settings.scenery=" WORLD_ROOT "/maps/fort-scenery.obj"

static scenery_t scenery_of_map(const char *text, arena_t *arena)
{
    goal_game_settings_t settings = {0};
    goal_game_t game = {.settings = &settings, .graph = map_read(bytes_of_string(text), "m", &(problem_t){{0}})};
    ck_assert_ptr_nonnull(game.graph);
    scenery_t scenery = goal_game_scenery(&game, arena);
    graph_destroy(&game.graph);
    return scenery;
}

START_TEST(a_waypoint_map_is_drawn_as_its_edges)
{
    rehearsal_t *run = fixture_new(NULL);
    scenery_t scenery = goal_game_world.stage.scenery(fixture_game(run), &run->arena);
    ck_assert_uint_eq(scenery.meshes.count, 1);
    ck_assert_uint_eq(scenery.meshes.items[0].lines.count / 2, 40);
    ck_assert_int_eq(scenery.up, UP_AXIS_Y);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_scenery_file_gives_a_mesh_for_each_colour_and_leaves_the_digest)
{
    rehearsal_t *bare = fixture_new(NULL);
    rehearsal_t *dressed = fixture_new(WITH_FORT, NULL);
    scenery_t scenery = goal_game_scenery(fixture_game(dressed), &dressed->arena);
    size_t corners = 0;
    for (const mesh_t *mesh = scenery.meshes.items; mesh < scenery.meshes.items + scenery.meshes.count; mesh++) {
        for (size_t i = 0; i < mesh->triangles.count; i++, corners++) {
            ck_assert_uint_lt((size_t)mesh->triangles.items[i], mesh->points.count);
        }
    }
    ck_assert_uint_gt(scenery.meshes.count, 3);
    ck_assert_uint_eq(corners, 3 * fixture_game(dressed)->surface.triangle_count);
    rehearsal_run(bare, 5);
    rehearsal_run(dressed, 5);
    ck_assert_uint_eq(muster_engine_digest(bare->engine), muster_engine_digest(dressed->engine));
    rehearsal_destroy(&bare);
    rehearsal_destroy(&dressed);
}
END_TEST

START_TEST(a_bad_scenery_file_is_refused_at_load)
{
    problem_t problem;
    const char *scenario = "{version: 1, world: goal-game, agents: {a: {role: soldier, team: red}},"
                           " settings: {map: ../maps/yard.obj, scenery: " FIXTURE_FOLDER "/islands.map}}";
    ck_assert_ptr_null(rehearsal_try(&goal_game_world, NULL, scenario, &problem));
    ck_assert_msg(strstr(problem.text, "islands.map:") && strstr(problem.text, "nothing to draw"), "%s", problem.text);
}
END_TEST

START_TEST(a_run_of_blocked_cells_is_one_wall)
{
    arena_t arena = {0};
    scenery_t scenery = scenery_of_map("type octile\nheight 2\nwidth 4\nmap\n.@@.\n....\n", &arena);
    const mesh_t *walls = &scenery.meshes.items[1];
    ck_assert_uint_eq(walls->boxes.count, 2);
    ck_assert(walls->points.items[0].x == 0.5 && walls->points.items[1].x == 2.5);
    ck_assert(walls->points.items[0].y == -0.5 && walls->points.items[1].y == 0.5);
    ck_assert_int_eq(scenery.up, UP_AXIS_MINUS_Z);
    arena_release(&arena);
}
END_TEST

START_TEST(water_is_drawn_apart_from_the_walls)
{
    arena_t arena = {0};
    scenery_t scenery = scenery_of_map("type octile\nheight 2\nwidth 4\nmap\n@WW.\n....\n", &arena);
    ck_assert_uint_eq(scenery.meshes.count, 3);
    const mesh_t *water = &scenery.meshes.items[2];
    ck_assert_uint_eq(water->boxes.count, 2);
    ck_assert(water->points.items[0].x == 0.5 && water->points.items[1].x == 2.5);
    ck_assert(scenery.meshes.items[1].points.items[1].x == 0.5);
    arena_release(&arena);
}
END_TEST

START_TEST(a_big_grid_is_drawn_within_the_limit)
{
    enum { SIDE = 500 };
    buffer_t text = {0};
    buffer_format(&text, "type octile\nheight %d\nwidth %d\nmap", SIDE, SIDE);
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        buffer_format(&text, "%s%c", cell % SIDE == 0 ? "\n" : "", cell % 3 == 0 ? '@' : '.');
    }
    arena_t arena = {0};
    const mesh_t *walls = &scenery_of_map(buffer_text(&text), &arena).meshes.items[1];
    ck_assert_uint_le(walls->boxes.count / 2, GOAL_GAME_MAX_DRAWN);
    ck_assert_double_gt(walls->points.items[walls->points.count - 1].y, SIDE - 3);
    arena_release(&arena);
    buffer_release(&text);
}
END_TEST

UNIT_TESTS(a_waypoint_map_is_drawn_as_its_edges, a_scenery_file_gives_a_mesh_for_each_colour_and_leaves_the_digest,
           a_bad_scenery_file_is_refused_at_load, a_run_of_blocked_cells_is_one_wall,
           water_is_drawn_apart_from_the_walls, a_big_grid_is_drawn_within_the_limit)
