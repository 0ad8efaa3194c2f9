/* What the files of the three spaces share. */
#pragma once

#include "space.h"

#include <stdlib.h>

extern PyType_Spec space_grid_spec, space_plane_spec, space_network_spec, layer_spec;

space_t *space_new(space_kind_t kind, const space_operations_t *operations);

/* Notes that the toolkit's space now has the body's slot as an occupant. It leaves `body->spaces` to the caller. */
void space_hold(space_t *self, body_t *body);

/* The object as a body that the space holds. */
body_t *space_member(space_t *self, PyObject *object);

/* An arena for one query. Making its result can run a finalizer that queries too, so each has one of its own. */
arena_t space_borrow_arena(void);
void space_return_arena(arena_t *arena);

/* A new reference to an occupant's body, or to None if a finalizer has just removed it. */
PyObject *space_occupant(const space_t *self, size_t occupant);

/* A list of the bodies. It returns the arena. */
PyObject *space_list(space_t *self, occupants_t occupants, arena_t *arena);

/* Raises ValueError, and returns NULL. */
PyObject *space_refuse(const problem_t *problem);

/* `wanted` completes an error, as in "a radius is a whole number". */
bool space_parse_integer(PyObject *object, const char *wanted, int64_t *out);
bool space_parse_real(PyObject *object, const char *wanted, double *out);
bool space_parse_integers(PyObject *object, const char *wanted, cell_t *out);
bool space_parse_point(PyObject *object, vec2_t *out);

/* NULL and None give 0, for no limit. */
bool space_parse_capacity(PyObject *object, size_t *out);
PyObject *space_capacity(size_t capacity);

/* A cell on the grid, from a pair or from a body that is in it. */
bool space_parse_cell(space_t *self, PyObject *object, cell_t *out);

PyObject *layer_new(space_t *grid, PyObject *name, double fill);

PyObject *space_place_method(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords);
PyObject *space_move_method(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords);
PyObject *space_remove_method(space_t *self, PyObject *object);
PyObject *space_position_method(space_t *self, PyObject *object);
int space_contains(space_t *self, PyObject *object);
int space_traverse(space_t *self, visitproc visit, void *arg);
int space_clear(space_t *self);
void space_dealloc(space_t *self);

enum { SPACE_FAST = METH_FASTCALL | METH_KEYWORDS };
#define SPACE_FLAGS (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE)

/* clang-format off */
#define SPACE_METHODS \
    {"place", NATIVE_METHOD(space_place_method), SPACE_FAST, "Puts a body in the space."}, \
    {"move", NATIVE_METHOD(space_move_method), SPACE_FAST, "Moves a body that is in the space."}, \
    {"remove", NATIVE_METHOD(space_remove_method), METH_O, "Takes a body out of the space. It stays in the world."}, \
    {"position", NATIVE_METHOD(space_position_method), METH_O, "Where a body is, or None if it is not in the space."}

#define SPACE_SLOTS \
    {Py_sq_contains, space_contains}, {Py_tp_traverse, space_traverse}, {Py_tp_clear, space_clear}, \
    {Py_tp_dealloc, space_dealloc}
/* clang-format on */
