/* muster.Grid, muster.Plane and muster.Network: a space of the toolkit, with the bodies that its occupants stand for.
 */
#pragma once

#include "body.h"

#include <muster/toolkit/grid.h>
#include <muster/toolkit/network.h>
#include <muster/toolkit/plane.h>

typedef enum { SPACE_GRID, SPACE_PLANE, SPACE_NETWORK } space_kind_t;

/* Of `grid`, `plane` and `network`, two are NULL. A plane is replaced as it fills, so do not keep its pointer. */
typedef struct {
    PyObject ob_base;
    space_kind_t kind;
    grid_t *grid;
    plane_t *plane;
    network_t *network;
    body_t **bodies; /* by slot; NULL where there is none */
    size_t room;
    PyObject *layers; /* a grid's dict from names to layer_t, oldest first; NULL in other spaces */
    /* For a small grid, by grid_index, and each made when it is first wanted: the cells as (x, y), and after them, for
     * each, a tuple of the eight around it. */
    PyObject **cells;
    size_t cell_count;
} space_t;

/* muster.Layer. Its values need not be finite. */
typedef struct {
    PyObject ob_base;
    space_t *space;
    PyObject *name;
    double *values; /* row after row */
    Py_ssize_t shape[2], strides[2];
} layer_t;

extern PyTypeObject *space_types[3], *layer_type;

/* NULL, without an exception, if the object is no space. */
static inline space_t *space_of(PyObject *object)
{
    PyTypeObject *type = Py_TYPE(object);
    return type == space_types[0] || type == space_types[1] || type == space_types[2] ? (space_t *)object : NULL;
}

/* Borrowed. NULL, without an exception, if the space has no such occupant. */
static inline body_t *space_body(const space_t *self, size_t occupant)
{
    return occupant < self->room ? self->bodies[occupant] : NULL;
}

/* A cell, a point or a node. The space must hold the body. */
PyObject *space_position(space_t *self, const body_t *body);

/* Takes a body out, if it is in. It leaves `body->spaces` to the caller. */
void space_drop(space_t *self, body_t *body);

bool space_add(PyObject *module);
