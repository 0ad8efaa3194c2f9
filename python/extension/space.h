/* muster.Grid, muster.Plane and muster.Network: a space of the toolkit, with the bodies that its occupants stand for.
 */
#pragma once

#include "body.h"

#include <muster/toolkit/grid.h>
#include <muster/toolkit/network.h>
#include <muster/toolkit/plane.h>

typedef enum { SPACE_GRID, SPACE_PLANE, SPACE_NETWORK } space_kind_t;

typedef struct space space_t;

typedef union {
    cell_t cell;
    vec2_t point;
    network_node_t node;
} space_place_t;

/* What differs between the kinds. */
typedef struct {
    const char *noun;
    bool (*parse)(space_t *self, PyObject *object, space_place_t *out);
    bool (*place)(space_t *self, size_t occupant, space_place_t place, problem_t *problem);
    void (*remove)(space_t *self, size_t occupant);
    PyObject *(*position)(space_t *self, size_t occupant);
} space_operations_t;

/* Of `grid`, `plane` and `network`, two are NULL. A plane is replaced as it fills, so do not keep its pointer. */
struct space {
    PyObject ob_base;
    space_kind_t kind;
    const space_operations_t *operations;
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
};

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

static inline bool space_holds(const space_t *self, const body_t *body)
{
    return space_body(self, body->slot) == body;
}

/* A cell, a point or a node. The space must hold the body. */
static inline PyObject *space_position(space_t *self, const body_t *body)
{
    return self->operations->position(self, body->slot);
}

/* Takes a body out, if it is in. It leaves `body->spaces` to the caller. */
static inline void space_drop(space_t *self, body_t *body)
{
    if (space_holds(self, body)) {
        self->operations->remove(self, body->slot);
        Py_CLEAR(self->bodies[body->slot]);
    }
}

bool space_add(PyObject *module);
