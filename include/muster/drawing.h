/* Helpers for building a world's scene and scenery. */
#pragma once

#include "concepts/scene.h"

#include <muster/cast.h>
#include <muster/export.h>

/* Appends an entity without details. The scene's `items` must have room for it. */
entity_t *drawing_add(scene_t *scene, const char *name, const char *kind, vec3_t position, look_t look)
    MUSTER_PREFIXED(drawing_add);

/* A rectangle of ground at z = 0, between two opposite corners. */
mesh_t drawing_rectangle(arena_t *arena, vec2_t low, vec2_t high, int64_t colour) MUSTER_PREFIXED(drawing_rectangle);

/* A layer that is larger along a side is drawn by a sample of its cells. */
enum { DRAWING_MAX_RASTER_SIDE = 512 };

/* The colour of a space's ground, and of a layer's least value. */
enum { DRAWING_GROUND = 0x202833 };

/* How a layer of a grid is coloured. */
typedef struct {
    const char *name;
    double min,
        max; /* the least and the greatest value at each tick stand in for NAN, and for both if they are equal */
    int64_t min_colour, max_colour; /* if they are equal, the usual colours */
} drawing_layer_t;

/* Colours any values, given row after row, as a layer. Each cell is one unit wide. */
raster_t drawing_raster(drawing_layer_t layer, const double *values, int64_t width, int64_t height, arena_t *arena)
    MUSTER_PREFIXED(drawing_raster);

/* How the bodies of a role look. */
typedef struct {
    const char *name;
    look_t look; /* without a size, it gets the usual shape and size, and keeps its colour */
} drawing_role_t;

/* A picture of one space of <muster/toolkit/>, seen from above. Only the space is required. */
typedef struct {
    const struct muster_grid *grid;
    const struct muster_plane *plane;
    const struct muster_network *network;

    /* Says that the occupants are agents' indexes, which gives each body its name, its role and its team. */
    const cast_t *cast;

    /* Each list is ended by an item without a name. Without `layers`, all are drawn. The first layer shows at once, and
     * each other has a switch. */
    const drawing_role_t *roles;
    const drawing_layer_t *layers;

    /* May change an occupant's entity, for example to give it a heading or details. It gets `context`. */
    void (*describe)(const void *context, size_t occupant, entity_t *entity, arena_t *arena);

    /* For a world that makes its bodies' entities itself. Each gets its position, and a smaller look if it shares its
     * place, and the scene then has only the fixtures. An occupant for which it gives NULL takes no room. */
    entity_t *(*entity_of)(const void *context, size_t occupant);
    const void *context;
} drawing_t;

/* The corners of the rectangle that a picture fills, and how a body looks unless the world chooses. */
typedef struct {
    vec2_t low, high;
    look_t look;
} drawing_frame_t;

drawing_frame_t drawing_frame(drawing_t drawing) MUSTER_PREFIXED(drawing_frame);

/* An occupant's cell, point or node, as an entity's `place`. */
value_t drawing_place(drawing_t drawing, size_t occupant, arena_t *arena) MUSTER_PREFIXED(drawing_place);

/* What a world's scene() and scenery() return for that picture. The centre of a grid's cell is at its coordinates. */
scene_t drawing_scene(drawing_t drawing, arena_t *arena) MUSTER_PREFIXED(drawing_scene);
scenery_t drawing_scenery(drawing_t drawing, arena_t *arena) MUSTER_PREFIXED(drawing_scenery);
