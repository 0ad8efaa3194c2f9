/* What the files behind picture.h share. */
#pragma once

#include "picture.h"
#include "space.h"

#include <muster/drawing.h>

/* Further spaces are not drawn. */
enum { PICTURE_MAX_SPACES = 16 };

/* The part of a picture that shows one space. The first is at the space's own coordinates, and the others are scaled
 * to match it. */
typedef struct {
    space_t *space; /* NULL in a picture that has a layer but no space */
    const char *title;
    drawing_frame_t frame; /* in the space's coordinates */
    double scale;
    vec2_t shift;
} panel_t;

typedef struct {
    panel_t panels[PICTURE_MAX_SPACES];
    size_t count;
} layout_t;

/* It holds references to the spaces, also after a failure, until it is released. */
bool layout_find(layout_t *self, PyObject *world, arena_t *arena);
void layout_release(layout_t *self);

static inline drawing_t layout_drawing(const space_t *space)
{
    return (drawing_t){.grid = space->grid, .plane = space->plane, .network = space->network};
}

/* NULL if the space is not drawn. */
const panel_t *layout_panel_of(const layout_t *self, const void *space);

/* Moves an entity from its space's coordinates to the picture's. One without a look of its own gets `usual`, unless it
 * stays in the first panel. */
void layout_move(const layout_t *self, const panel_t *panel, entity_t *entity, look_t usual);

/* Puts bodies that are nowhere in rows, below the panels. Their looks are sized as for the first panel. */
void layout_rows(const layout_t *self, entity_t *const *bodies, size_t count, look_t usual);

typedef struct {
    arena_t *arena;
    PyObject *enumeration;    /* enum.Enum */
    PyObject *scalar, *array; /* NumPy's base types, or NULL if it is not loaded */
} details_t;

/* Close it also after a failure. */
bool details_open(details_t *self, arena_t *arena);
void details_close(details_t *self);

/* Its plain attributes. */
value_t details_of_body(const details_t *self, body_t *body);

/* Takes it from a pair of numbers among the entity's details. A lone number may be in degrees or in radians, so it is
 * passed over. */
void details_find_heading(entity_t *entity);

/* A copy of a str. NULL, without an exception, for anything that a value cannot hold as text. */
const char *details_text(arena_t *arena, PyObject *object);
