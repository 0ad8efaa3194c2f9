#include "support/unit.h"

#include <muster/drawing.h>
#include <muster/toolkit/grid.h>
#include <muster/toolkit/network.h>
#include <muster/toolkit/plane.h>

static problem_t problem;
static arena_t arena;

static const entity_t *find(scene_t scene, const char *name)
{
    for (size_t i = 0; i < scene.entities.count; i++) {
        if (strcmp(scene.entities.items[i].name, name) == 0) {
            return &scene.entities.items[i];
        }
    }
    ck_abort_msg("the scene has no %s", name);
    return NULL;
}

START_TEST(agents_that_share_a_cell_are_drawn_side_by_side_in_their_roles_colour)
{
    agent_entry_t ants = {.role = "ant"}, bees = {.role = "bee", .team = "red"};
    actor_t agents[] = {
        {.name = "ann", .entry = &ants}, {.name = "bob", .entry = &ants}, {.name = "cy", .entry = &bees}};
    grid_t *grid = grid_new((grid_options_t){4, 3}, &problem);
    for (size_t i = 0; i < 4; i++) {
        grid_place(grid, i, (cell_t){i < 2 ? 1 : (int64_t)i, 2}, &problem);
    }
    drawing_t drawing = {.grid = grid,
                         .cast = &(cast_t){.actors = agents, .count = 3},
                         .roles = (drawing_role_t[]){{"ant", {.has_colour = true, .colour = 0xff0000}}, {0}}};
    scene_t scene = drawing_scene(drawing, &arena);
    ck_assert_uint_eq(scene.entities.count, 4);
    const entity_t *ann = find(scene, "ann"), *cy = find(scene, "cy");
    ck_assert(ann->position.x == 1.25 && find(scene, "bob")->position.x == 0.75 && ann->position.y == 2);
    ck_assert(ann->look.size.x == 0.4 && ann->look.colour == 0xff0000);
    ck_assert(cy->position.x == 2 && !cy->has_look && strcmp(cy->team, "red") == 0 && strcmp(cy->kind, "bee") == 0);
    ck_assert(find(scene, "occupant 3")->position.x == 3);
    scenery_t scenery = drawing_scenery(drawing, &arena);
    ck_assert(scenery.flat && scenery.looks.items[0].size.x == 0.8 && scenery.meshes.items[0].points.items[2].x == 3.5);
    ck_assert_uint_eq(scenery.meshes.items[1].lines.count / 2, 5 + 4);
    grid_destroy(&grid);
    arena_release(&arena);
}
END_TEST

START_TEST(a_layer_is_a_byte_for_each_cell_between_its_least_and_greatest_value)
{
    grid_t *grid = grid_new((grid_options_t){3, 2}, &problem);
    memcpy(grid_add_layer(grid, "heat", &problem), (double[]){-1, 0, 4, NAN, INFINITY, 3}, 6 * sizeof(double));
    grid_add_layer(grid, "level", &problem);
    scene_t scene = drawing_scene((drawing_t){.grid = grid}, &arena);
    const entity_t *heat = find(scene, "layer heat");
    ck_assert(heat->raster.columns == 3 && heat->raster.min == -1 && heat->raster.max == 4 && !heat->overlay);
    ck_assert_mem_eq(heat->raster.cells.data, ((uint8_t[]){0, 51, 255, 0, 255, 204}), 6);
    ck_assert_str_eq(find(scene, "layer level")->overlay, "level");
    scene =
        drawing_scene((drawing_t){.grid = grid, .layers = (drawing_layer_t[]){{"heat", 0, 3}, {"no"}, {0}}}, &arena);
    ck_assert_uint_eq(scene.entities.count, 1);
    ck_assert_mem_eq(scene.entities.items[0].raster.cells.data, ((uint8_t[]){0, 0, 255, 0, 255, 255}), 6);
    grid_destroy(&grid);

    grid = grid_new((grid_options_t){1536, 1}, &problem);
    grid_add_layer(grid, "wide", &problem)[1534] = 1; /* the middle of the last three */
    raster_t wide = drawing_scene((drawing_t){.grid = grid}, &arena).entities.items[0].raster;
    ck_assert(wide.columns == 512 && wide.size.x == 1536 && ((const uint8_t *)wide.cells.data)[511] == 255);
    grid_destroy(&grid);
    arena_release(&arena);
}
END_TEST

static void give_gauge(const void *context, size_t occupant, entity_t *entity, arena_t *scratch)
{
    (void)scratch;
    entity->gauge = ((const double *)context)[occupant];
}

START_TEST(a_plane_has_a_body_for_each_occupant_which_the_world_may_describe)
{
    plane_t *plane = plane_new((plane_options_t){120, 30}, &problem);
    plane_place(plane, 1, (vec2_t){7, 8}, &problem);
    drawing_t drawing = {.plane = plane, .describe = give_gauge, .context = (double[]){0, 0.5}};
    scene_t scene = drawing_scene(drawing, &arena);
    ck_assert(scene.entities.count == 1 && scene.entities.items[0].position.y == 8);
    ck_assert(scene.entities.items[0].gauge == 0.5 && drawing_scenery(drawing, &arena).other_look.size.x == 2);
    plane_destroy(&plane);
    arena_release(&arena);
}
END_TEST

START_TEST(a_network_has_its_nodes_and_each_edge_once)
{
    network_t *network = network_new((network_options_t){3, 0, (vec2_t[]){{0, 0}, {4, 0}, {0, 3}}}, &problem);
    network_link(network, 2, 1, &problem);
    network_place(network, 0, 2, &problem);
    scene_t scene = drawing_scene((drawing_t){.network = network}, &arena);
    ck_assert_uint_eq(scene.entities.count, 5);
    const entity_t *edges = find(scene, "the edges");
    ck_assert(edges->segments.count == 2 && edges->segments.items[0].x == 4 && edges->segments.items[1].y == 3);
    ck_assert(find(scene, "node 1")->fixture && find(scene, "occupant 0")->position.y == 3);
    network_destroy(&network);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(agents_that_share_a_cell_are_drawn_side_by_side_in_their_roles_colour,
           a_layer_is_a_byte_for_each_cell_between_its_least_and_greatest_value,
           a_plane_has_a_body_for_each_occupant_which_the_world_may_describe,
           a_network_has_its_nodes_and_each_edge_once)
