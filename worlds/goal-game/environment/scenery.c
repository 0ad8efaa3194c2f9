#include "environment/goal_game.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <stdlib.h>

enum { EDGE_COLOUR = 0x8fa3bd, FLOOR_COLOUR = 0x39465a, WALL_COLOUR = 0x8793a6, WATER_COLOUR = 0x2f6fb5 };

/* A mesh has one colour, so colours beyond this many are drawn as the default one. */
enum { MAX_COLOURS = 256 };

static const struct {
    const char *kind;
    look_t look;
} LOOKS[] = {
    {SOLDIER_ROLE, {.shape = SHAPE_FIGURE, .size = {2.1, 2.1, 3.9}, .labelled = true}},
    {MEDIC_ROLE, {.shape = SHAPE_CONE, .size = {2.6, 2.6, 3.9}, .labelled = true}},
    {SPAWN_ROLE, {.shape = SHAPE_RING, .size = {6, 6, 0.4}, .labelled = true}},
    {"goal", {.shape = SHAPE_FLAG, .size = {3, 3, 5}}},
    {"payload", {.shape = SHAPE_DIAMOND, .size = {2.4, 2.4, 2.8}, .has_colour = true, .colour = 0xf5e663}},
};

/* A grid's cells are a metre wide, and its soldiers must fit between its walls. */
static const double GRID_LOOK_SCALE = 0.45;

bool goal_game_read_scenery(goal_game_t *self, problem_t *problem)
{
    const file_t *file = &self->settings->scenery;
    return !self->settings->has_scenery || surface_read(&self->surface, file->content, file->path, problem);
}

/* Each point is used once, so the indexes are 0, 1, 2 and so on. */
static int64_t *count_up(arena_t *arena, size_t count)
{
    int64_t *indexes = ARENA_NEW(arena, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        indexes[i] = (int64_t)i;
    }
    return indexes;
}

static mesh_t draw_edges(const graph_t *graph, arena_t *arena)
{
    size_t stride = (graph_edge_count(graph) + GOAL_GAME_MAX_DRAWN - 1) / GOAL_GAME_MAX_DRAWN;
    vec3_t *ends = ARENA_NEW(arena, vec3_t, 2 * (graph_edge_count(graph) / stride + 1));
    size_t count = 0;
    size_t seen = 0;
    for (waypoint_t from = 0; graph_has(graph, from); from++) {
        size_t degree = 0;
        const uint32_t *neighbours = graph_neighbours(graph, from, &degree);
        for (size_t i = 0; i < degree; i++) {
            if (neighbours[i] > from && seen++ % stride == 0) {
                ends[count++] = graph_position(graph, from);
                ends[count++] = graph_position(graph, neighbours[i]);
            }
        }
    }
    return (mesh_t){
        .points = {ends, count}, .lines = {count_up(arena, count), count}, .has_colour = true, .colour = EDGE_COLOUR};
}

static mesh_t draw_boxes(arena_t *arena, vec3_t *corners, size_t count, int64_t colour)
{
    return (mesh_t){
        .points = {corners, count}, .boxes = {count_up(arena, count), count}, .has_colour = true, .colour = colour};
}

static vec3_t cell_corner(grid_size_t size, int64_t column, int64_t row, double z)
{
    return (vec3_t){maths_min((double)column, (double)size.width) - 0.5,
                    maths_min((double)row, (double)size.height) - 0.5, z};
}

/* Cells that soldiers cannot enter, and how they are drawn. */
typedef struct {
    bool (*covers)(const graph_t *graph, int64_t column, int64_t row);
    double height;
    int64_t colour;
} obstacle_t;

static bool is_wall(const graph_t *graph, int64_t column, int64_t row)
{
    return !graph_find_cell(graph, column, row, &(waypoint_t){0});
}

static bool is_water(const graph_t *graph, int64_t column, int64_t row)
{
    waypoint_t cell = 0;
    return graph_find_cell(graph, column, row, &cell) && graph_is_water(graph, cell);
}

static const obstacle_t WALLS = {is_wall, 0.8, WALL_COLOUR};
static const obstacle_t WATER = {is_water, 0.05, WATER_COLOUR};

static int64_t end_of_run(const graph_t *graph, obstacle_t obstacle, int64_t column, int64_t row, int64_t stride)
{
    while (column < graph_grid_size(graph).width && obstacle.covers(graph, column, row)) {
        column += stride;
    }
    return column;
}

/* One box for each run of such cells in a row, looking at every `stride`th cell. False if there are too many. */
static bool find_runs(const graph_t *graph, obstacle_t obstacle, int64_t stride, vec3_t *corners, size_t *count)
{
    grid_size_t size = graph_grid_size(graph);
    *count = 0;
    for (int64_t row = 0; row < size.height; row += stride) {
        for (int64_t column = 0; column < size.width; column += stride) {
            int64_t end = end_of_run(graph, obstacle, column, row, stride);
            if (end == column) {
                continue;
            }
            if (*count / 2 == GOAL_GAME_MAX_DRAWN) {
                return false;
            }
            corners[(*count)++] = cell_corner(size, column, row, 0);
            corners[(*count)++] = cell_corner(size, end, row + stride, -obstacle.height);
            column = end;
        }
    }
    return true;
}

static mesh_t draw_obstacle(const graph_t *graph, obstacle_t obstacle, arena_t *arena)
{
    vec3_t *corners = ARENA_NEW(arena, vec3_t, 2 * (size_t)GOAL_GAME_MAX_DRAWN);
    size_t count = 0;
    int64_t stride = 1;
    while (!find_runs(graph, obstacle, stride, corners, &count)) {
        stride++;
    }
    return draw_boxes(arena, corners, count, obstacle.colour);
}

static mesh_t draw_floor(grid_size_t size, arena_t *arena)
{
    vec3_t *corners = ARENA_NEW(arena, vec3_t, 2);
    corners[0] = cell_corner(size, 0, 0, 0);
    corners[1] = cell_corner(size, size.width, size.height, 0.5);
    return draw_boxes(arena, corners, 2, FLOOR_COLOUR);
}

/* The first mesh has the default colour. A triangle has the colour of its first corner. */
static mesh_t *mesh_for(const surface_t *surface, const triangle_t *triangle, mesh_t *meshes, size_t *count)
{
    int32_t colour = surface->vertices[triangle->corners[0]].colour;
    for (size_t i = 1; i < *count; i++) {
        if (meshes[i].colour == colour) {
            return &meshes[i];
        }
    }
    if (colour == SURFACE_NO_COLOUR || *count > MAX_COLOURS) {
        return meshes;
    }
    meshes[*count] = (mesh_t){.has_colour = true, .colour = colour};
    return &meshes[(*count)++];
}

/* Turns the mesh's indexes into the surface's vertices into indexes into points of its own. */
static void gather_points(const surface_t *surface, mesh_t *mesh, arena_t *arena)
{
    size_t *places = alloc_zeroed(surface->vertex_count, sizeof *places); /* counted from 1 */
    mesh->points.items = ARENA_NEW(arena, vec3_t, mesh->triangles.count);
    for (int64_t *index = mesh->triangles.items; index < mesh->triangles.items + mesh->triangles.count; index++) {
        if (places[*index] == 0) {
            mesh->points.items[mesh->points.count++] = surface->vertices[*index].position;
            places[*index] = mesh->points.count;
        }
        *index = (int64_t)places[*index] - 1;
    }
    free(places);
}

/* Returns how many of the zeroed `meshes` it has filled. */
static size_t draw_surface(const surface_t *surface, mesh_t *meshes, arena_t *arena)
{
    size_t count = 1;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        mesh_for(surface, &surface->triangles[i], meshes, &count)->triangles.count += 3;
    }
    for (mesh_t *mesh = meshes; mesh < meshes + count; mesh++) {
        mesh->triangles.items = ARENA_NEW(arena, int64_t, mesh->triangles.count);
        mesh->triangles.count = 0;
    }
    for (size_t i = 0; i < surface->triangle_count; i++) {
        mesh_t *mesh = mesh_for(surface, &surface->triangles[i], meshes, &count);
        for (size_t corner = 0; corner < 3; corner++) {
            mesh->triangles.items[mesh->triangles.count++] = surface->triangles[i].corners[corner];
        }
    }
    for (mesh_t *mesh = meshes; mesh < meshes + count; mesh++) {
        gather_points(surface, mesh, arena);
    }
    return count;
}

static void list_looks(scenery_t *scenery, double scale, arena_t *arena)
{
    scenery->looks.count = COUNT_OF(LOOKS);
    scenery->looks.items = ARENA_NEW(arena, look_t, COUNT_OF(LOOKS));
    scenery->looks.names = ARENA_NEW(arena, const char *, COUNT_OF(LOOKS));
    for (size_t i = 0; i < COUNT_OF(LOOKS); i++) {
        scenery->looks.names[i] = LOOKS[i].kind;
        scenery->looks.items[i] = LOOKS[i].look;
        scenery->looks.items[i].size = vec3_between((vec3_t){0}, LOOKS[i].look.size, scale);
    }
}

scenery_t goal_game_scenery(const goal_game_t *self, arena_t *arena)
{
    bool is_grid = graph_is_grid(self->graph);
    mesh_t *meshes = ARENA_NEW(arena, mesh_t, MAX_COLOURS + 2);
    size_t count = self->settings->has_scenery ? draw_surface(&self->surface, meshes, arena) : 0;
    if (!is_grid) {
        meshes[count++] = draw_edges(self->graph, arena);
    } else if (count == 0) {
        meshes[count++] = draw_floor(graph_grid_size(self->graph), arena);
        meshes[count++] = draw_obstacle(self->graph, WALLS, arena);
        if (graph_is_water(self->graph, (waypoint_t)graph_waypoint_count(self->graph) - 1)) {
            meshes[count++] = draw_obstacle(self->graph, WATER, arena);
        }
    }
    scenery_t scenery = {
        .up = is_grid ? UP_AXIS_MINUS_Z : UP_AXIS_Y, .meshes = {meshes, count}, .score = "teams.*.deliveries"};
    static const char *const events[] = {"delivery", "death"};
    static const char *const counters[] = {"teams.*.deliveries", "teams.*.deaths"};
    scenery.has_events = true;
    scenery.events.names = (const char **)arena_copy(arena, events, sizeof events);
    scenery.events.items = (const char **)arena_copy(arena, counters, sizeof counters);
    scenery.events.count = COUNT_OF(events);
    list_looks(&scenery, is_grid ? GRID_LOOK_SCALE : 1, arena);
    return scenery;
}
