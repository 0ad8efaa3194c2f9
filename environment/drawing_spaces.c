/* The scene and the scenery of a grid, a plane or a network. */
#include <muster/drawing.h>

#include <inttypes.h>
#include <muster/toolkit/grid.h>
#include <muster/toolkit/network.h>
#include <muster/toolkit/plane.h>
#include <string.h>

enum { CELL_LINES = 0x5a6678, NODE = 0x3d4859, LAYER_HIGH = 0x7a6aa8 };

/* Lines between more cells than this would hide the cells. */
enum { MOST_RULED_CELLS = 64 };

/* A body's width, as a share of its cell or node. */
static const double BODY_SHARE = 0.8;

static look_t disc(double width)
{
    return (look_t){.shape = SHAPE_CYLINDER, .size = {width, width, width / 8}};
}

static drawing_frame_t network_frame(const network_t *network)
{
    network_options_t options = network_options(network);
    vec2_t low = network_position(network, 0), high = low;
    for (network_node_t node = 1; node < options.nodes; node++) {
        vec2_t at = network_position(network, node);
        low = (vec2_t){maths_min(low.x, at.x), maths_min(low.y, at.y)};
        high = (vec2_t){maths_max(high.x, at.x), maths_max(high.y, at.y)};
    }
    double span = maths_max(high.x - low.x, high.y - low.y);
    double node_width = span > 0 ? 0.4 * span / sqrt((double)options.nodes) : 1;
    node_width = options.positions ? node_width : 0.6; /* the nodes of a circle are 1 apart */
    vec2_t rim = {node_width / 2, node_width / 2};
    return (drawing_frame_t){vec2_sub(low, rim), vec2_add(high, rim), disc(BODY_SHARE * node_width)};
}

drawing_frame_t drawing_frame(drawing_t drawing)
{
    if (drawing.plane) {
        plane_options_t plane = plane_options(drawing.plane);
        return (drawing_frame_t){{0, 0}, {plane.width, plane.height}, disc(maths_max(plane.width, plane.height) / 60)};
    }
    if (drawing.network) {
        return network_frame(drawing.network);
    }
    grid_options_t grid = drawing.grid ? grid_options(drawing.grid) : (grid_options_t){0};
    return (drawing_frame_t){{-0.5, -0.5}, {(double)grid.width - 0.5, (double)grid.height - 0.5}, disc(BODY_SHARE)};
}

static look_t look_of_kind(const drawing_t *drawing, const char *kind, double width)
{
    look_t look = disc(width);
    for (const drawing_role_t *role = drawing->roles; role && role->name; role++) {
        if (strcmp(role->name, kind) == 0) {
            look_t own = role->look;
            own.shape = own.size.x > 0 ? own.shape : look.shape;
            own.size = own.size.x > 0 ? own.size : look.size;
            return own;
        }
    }
    return look;
}

typedef struct {
    const drawing_t *drawing;
    arena_t *arena;
    double body_width;
    scene_t scene;
} painter_t;

static painter_t new_painter(const drawing_t *drawing, arena_t *arena, size_t fixtures, size_t bodies)
{
    size_t room = fixtures + (drawing->entity_of ? 0 : bodies);
    return (painter_t){drawing, arena, drawing_frame(*drawing).look.size.x, {{ARENA_NEW(arena, entity_t, room), 0}}};
}

static entity_t *add_entity(painter_t *self, const char *name, const char *kind, vec2_t at)
{
    entity_t *entity = &self->scene.entities.items[self->scene.entities.count++];
    *entity = (entity_t){.name = name, .kind = kind, .position = vec2_raise(at, 0), .details = value_map(NULL, 0)};
    return entity;
}

/* A fixture's name has a space in it, so that it is never an agent's. */
static entity_t *add_fixture(painter_t *self, const char *name, const char *kind, vec2_t at)
{
    entity_t *entity = add_entity(self, name, kind, at);
    entity->has_fixture = entity->fixture = true;
    return entity;
}

value_t drawing_place(drawing_t drawing, size_t occupant, arena_t *arena)
{
    if (drawing.network && !drawing.plane) {
        return value_int(network_node_of(drawing.network, occupant));
    }
    value_t *pair = ARENA_NEW(arena, value_t, 2);
    if (drawing.plane) {
        vec2_t point = plane_position(drawing.plane, occupant);
        pair[0] = value_real(point.x);
        pair[1] = value_real(point.y);
    } else {
        cell_t cell = grid_cell_of(drawing.grid, occupant);
        pair[0] = value_int(cell.x);
        pair[1] = value_int(cell.y);
    }
    return value_list(pair, 2);
}

/* `scale` shrinks a body that shares its place. */
static void add_body(painter_t *self, size_t occupant, vec2_t at, double scale)
{
    const drawing_t *drawing = self->drawing;
    const actor_t *agent = drawing->cast && occupant < drawing->cast->count ? &drawing->cast->actors[occupant] : NULL;
    entity_t *entity = NULL;
    if (drawing->entity_of) {
        entity = drawing->entity_of(drawing->context, occupant);
        entity->position = vec2_raise(at, 0);
    } else if (agent && agent->name) {
        entity = add_entity(self, agent->name, agent->entry->role, at);
        entity->team = agent->entry->team;
    } else {
        entity = add_entity(self, arena_format(self->arena, "occupant %zu", occupant), "occupant", at);
    }
    if (!entity->has_place && !drawing->plane) {
        entity->has_place = true;
        entity->place = drawing_place(*drawing, occupant, self->arena);
    }
    if (drawing->describe) {
        drawing->describe(drawing->context, occupant, entity, self->arena);
    }
    if (scale < 1) {
        entity->look = entity->has_look ? entity->look : look_of_kind(drawing, entity->kind, self->body_width);
        entity->has_look = true;
        vec3_t size = entity->look.size;
        entity->look.size = (vec3_t){size.x * scale, size.y * scale, size.z * scale};
    }
}

/* Drops from the list those who take no room. */
static occupants_t keep_drawn(const painter_t *self, occupants_t all)
{
    const drawing_t *drawing = self->drawing;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (!drawing->entity_of || drawing->entity_of(drawing->context, all.items[i])) {
            all.items[count++] = all.items[i];
        }
    }
    return (occupants_t){all.items, count};
}

/* Puts those who share a place side by side, in a square of the given width. */
static void add_bodies(painter_t *self, occupants_t sharing, vec2_t centre, double width)
{
    sharing = keep_drawn(self, sharing);
    size_t columns = (size_t)ceil(sqrt((double)sharing.count));
    for (size_t i = 0; i < sharing.count; i++) {
        size_t row = i / columns, rows = (sharing.count + columns - 1) / columns;
        vec2_t offset = {(double)(i % columns) - (double)(columns - 1) / 2, (double)row - (double)(rows - 1) / 2};
        add_body(self, sharing.items[i], vec2_step(centre, offset, width / (double)columns), 1 / (double)columns);
    }
}

static drawing_layer_t with_defaults(drawing_layer_t layer, const double *values, size_t count)
{
    if (layer.min_colour == layer.max_colour) {
        layer.min_colour = DRAWING_GROUND;
        layer.max_colour = LAYER_HIGH;
    }
    if (layer.min == layer.max) {
        layer.min = layer.max = NAN;
    }
    if (isnan(layer.min) || isnan(layer.max)) {
        double min = isnan(layer.max) ? INFINITY : layer.max, max = isnan(layer.min) ? -INFINITY : layer.min;
        for (size_t i = 0; i < count; i++) {
            min = isfinite(values[i]) ? maths_min(min, values[i]) : min;
            max = isfinite(values[i]) ? maths_max(max, values[i]) : max;
        }
        layer.min = !isnan(layer.min) ? layer.min : isfinite(min) ? min : 0;
        layer.max = !isnan(layer.max) ? layer.max : isfinite(max) ? max : 0;
    }
    return layer;
}

static uint8_t shade_of(const drawing_layer_t *layer, double value)
{
    double share = (value - layer->min) / (layer->max - layer->min);
    return share > 0 ? (uint8_t)lround(255 * maths_min(share, 1)) : 0;
}

raster_t drawing_raster(drawing_layer_t layer, const double *values, int64_t width, int64_t height, arena_t *arena)
{
    layer = with_defaults(layer, values, (size_t)(width * height));
    int64_t columns = width < DRAWING_MAX_RASTER_SIDE ? width : DRAWING_MAX_RASTER_SIDE;
    int64_t rows = height < DRAWING_MAX_RASTER_SIDE ? height : DRAWING_MAX_RASTER_SIDE;
    uint8_t *cells = ARENA_NEW(arena, uint8_t, (size_t)(columns * rows));
    for (int64_t row = 0; row < rows; row++) {
        const double *line = &values[(2 * row + 1) * height / (2 * rows) * width];
        for (int64_t column = 0; column < columns; column++) {
            cells[row * columns + column] = shade_of(&layer, line[(2 * column + 1) * width / (2 * columns)]);
        }
    }
    int64_t colours[] = {layer.min_colour, layer.max_colour};
    return (raster_t){.size = {(double)width, (double)height},
                      .columns = columns,
                      .rows = rows,
                      .cells = {(const char *)cells, (size_t)(columns * rows)},
                      .colours = {(int64_t *)arena_copy(arena, colours, sizeof colours), 2},
                      .min = layer.min,
                      .max = layer.max};
}

/* A layer that the grid lacks is left out. */
static void add_layer(painter_t *self, drawing_layer_t layer)
{
    const double *values = grid_layer(self->drawing->grid, layer.name);
    if (values) {
        const char *overlay = self->scene.entities.count > 0 ? layer.name : NULL;
        entity_t *entity =
            add_fixture(self, arena_format(self->arena, "layer %s", layer.name), "layer", (vec2_t){-0.5, -0.5});
        entity->overlay = overlay;
        entity->has_raster = true;
        grid_options_t grid = grid_options(self->drawing->grid);
        entity->raster = drawing_raster(layer, values, grid.width, grid.height, self->arena);
    }
}

static scene_t grid_scene(const drawing_t *drawing, arena_t *arena)
{
    const grid_t *grid = drawing->grid;
    muster_saved_grid_t saved = grid_save(grid);
    size_t layers = drawing->layers ? 0 : saved.layers.count;
    while (drawing->layers && drawing->layers[layers].name) {
        layers++;
    }
    painter_t painter = new_painter(drawing, arena, layers, grid_population(grid));
    for (size_t i = 0; i < layers; i++) {
        add_layer(&painter, drawing->layers ? drawing->layers[i] : (drawing_layer_t){saved.layers.items[i].name});
    }
    /* The earliest in a cell is the one that has no next, so each cell is drawn once. */
    for (size_t occupant = 0; occupant < saved.occupants.next.count; occupant++) {
        if (grid_has(grid, occupant) && saved.occupants.next.items[occupant] < 0) {
            cell_t cell = grid_cell_of(grid, occupant);
            add_bodies(&painter, grid_occupants(grid, cell, arena), (vec2_t){(double)cell.x, (double)cell.y}, 1);
        }
    }
    return painter.scene;
}

static scene_t plane_scene(const drawing_t *drawing, arena_t *arena)
{
    occupants_t all = plane_everyone(drawing->plane, arena);
    painter_t painter = new_painter(drawing, arena, 0, all.count);
    all = keep_drawn(&painter, all);
    for (size_t i = 0; i < all.count; i++) {
        add_body(&painter, all.items[i], plane_position(drawing->plane, all.items[i]), 1);
    }
    return painter.scene;
}

static void add_edges(painter_t *self, const vec2_t *positions)
{
    const network_t *network = self->drawing->network;
    entity_t *edges = add_fixture(self, "the edges", "edges", (vec2_t){0, 0});
    edges->has_segments = true;
    edges->segments.items = ARENA_NEW(self->arena, vec3_t, 2 * network_edge_count(network));
    for (network_node_t node = 0; node < network_options(network).nodes; node++) {
        network_nodes_t links = network_links(network, node);
        for (size_t i = 0; i < links.count; i++) {
            if (links.items[i] > node) {
                edges->segments.items[edges->segments.count++] = vec2_raise(positions[node], 0);
                edges->segments.items[edges->segments.count++] = vec2_raise(positions[links.items[i]], 0);
            }
        }
    }
}

static scene_t network_scene(const drawing_t *drawing, arena_t *arena)
{
    const network_t *network = drawing->network;
    int64_t nodes = network_options(network).nodes;
    vec2_t *positions = ARENA_NEW(arena, vec2_t, (size_t)nodes);
    for (network_node_t node = 0; node < nodes; node++) {
        positions[node] = network_position(network, node);
    }
    painter_t painter = new_painter(drawing, arena, 1 + (size_t)nodes, network_population(network));
    add_edges(&painter, positions);
    for (network_node_t node = 0; node < nodes; node++) {
        add_fixture(&painter, arena_format(arena, "node %" PRId64, node), "network-node", positions[node]);
    }
    for (network_node_t node = 0; node < nodes; node++) {
        add_bodies(&painter, network_occupants(network, node, arena), positions[node], painter.body_width);
    }
    return painter.scene;
}

scene_t drawing_scene(drawing_t drawing, arena_t *arena)
{
    if (drawing.plane) {
        return plane_scene(&drawing, arena);
    }
    if (drawing.network) {
        return network_scene(&drawing, arena);
    }
    return drawing.grid ? grid_scene(&drawing, arena) : (scene_t){0};
}

static void add_line(mesh_t *mesh, vec2_t from, vec2_t to)
{
    for (int end = 0; end < 2; end++) {
        mesh->lines.items[mesh->lines.count++] = (int64_t)mesh->points.count;
        mesh->points.items[mesh->points.count++] = vec2_raise(end ? to : from, 0);
    }
}

static mesh_t rule_cells(arena_t *arena, grid_options_t grid, vec2_t low, vec2_t high)
{
    size_t ends = 2 * (size_t)(grid.width + grid.height + 2);
    mesh_t mesh = {.points = {ARENA_NEW(arena, vec3_t, ends), 0},
                   .lines = {ARENA_NEW(arena, int64_t, ends), 0},
                   .has_colour = true,
                   .colour = CELL_LINES};
    for (int64_t x = 0; x <= grid.width; x++) {
        add_line(&mesh, (vec2_t){low.x + (double)x, low.y}, (vec2_t){low.x + (double)x, high.y});
    }
    for (int64_t y = 0; y <= grid.height; y++) {
        add_line(&mesh, (vec2_t){low.x, low.y + (double)y}, (vec2_t){high.x, low.y + (double)y});
    }
    return mesh;
}

static void add_ground(const drawing_t *drawing, drawing_frame_t frame, arena_t *arena, scenery_t *scenery)
{
    mesh_t *meshes = scenery->meshes.items = ARENA_NEW(arena, mesh_t, 2);
    bool is_grid = drawing->grid && !drawing->plane && !drawing->network;
    if (drawing->plane || is_grid) {
        meshes[scenery->meshes.count++] = drawing_rectangle(arena, frame.low, frame.high, DRAWING_GROUND);
    }
    if (is_grid) {
        grid_options_t grid = grid_options(drawing->grid);
        if (grid.width <= MOST_RULED_CELLS && grid.height <= MOST_RULED_CELLS) {
            meshes[scenery->meshes.count++] = rule_cells(arena, grid, frame.low, frame.high);
        }
    }
}

static void add_look(scenery_t *scenery, const char *kind, look_t look)
{
    scenery->looks.names[scenery->looks.count] = kind;
    scenery->looks.items[scenery->looks.count++] = look;
}

scenery_t drawing_scenery(drawing_t drawing, arena_t *arena)
{
    drawing_frame_t frame = drawing_frame(drawing);
    double width = frame.look.size.x;
    size_t roles = 0;
    while (drawing.roles && drawing.roles[roles].name) {
        roles++;
    }
    scenery_t scenery = {.up = UP_AXIS_Z,
                         .looks = {ARENA_NEW(arena, look_t, roles + 1), 0, ARENA_NEW(arena, const char *, roles + 1)},
                         .flat = true,
                         .has_other_look = true,
                         .other_look = disc(width),
                         .has_legend = true,
                         .legend = true};
    add_ground(&drawing, frame, arena, &scenery);
    for (size_t i = 0; i < roles; i++) {
        add_look(&scenery, drawing.roles[i].name, look_of_kind(&drawing, drawing.roles[i].name, width));
    }
    if (drawing.network) {
        look_t node = disc(width / BODY_SHARE);
        node.has_colour = true;
        node.colour = NODE;
        add_look(&scenery, "network-node", node);
    }
    return scenery;
}
