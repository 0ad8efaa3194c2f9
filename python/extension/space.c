#include "space_parts.h"

PyTypeObject *space_types[3], *layer_type;

static arena_t spare_arena;

space_t *space_new(space_kind_t kind, const space_operations_t *operations)
{
    space_t *self = (space_t *)native_allocate(space_types[kind]);
    if (self) {
        self->kind = kind;
        self->operations = operations;
    }
    return self;
}

int space_traverse(space_t *self, visitproc visit, void *arg)
{
    for (size_t slot = 0; slot < self->room; slot++) {
        Py_VISIT(self->bodies[slot]);
    }
    Py_VISIT(self->layers);
    Py_VISIT(Py_TYPE((PyObject *)self));
    return 0;
}

int space_clear(space_t *self)
{
    for (size_t slot = 0; slot < self->room; slot++) {
        Py_CLEAR(self->bodies[slot]);
    }
    return 0;
}

void space_dealloc(space_t *self)
{
    PyObject_GC_UnTrack(self);
    space_clear(self);
    Py_XDECREF(self->layers);
    for (size_t i = 0; i < 2 * self->cell_count; i++) {
        Py_XDECREF(self->cells[i]);
    }
    free(self->cells);
    free(self->bodies);
    grid_destroy(&self->grid);
    plane_destroy(&self->plane);
    network_destroy(&self->network);
    native_free((PyObject *)self);
}

arena_t space_borrow_arena(void)
{
    arena_t arena = spare_arena;
    spare_arena = (arena_t){0};
    return arena;
}

void space_return_arena(arena_t *arena)
{
    if (spare_arena.newest) {
        arena_release(&spare_arena);
    }
    arena_reset(arena);
    spare_arena = *arena;
}

PyObject *space_occupant(const space_t *self, size_t occupant)
{
    body_t *body = space_body(self, occupant);
    return Py_NewRef(body ? (PyObject *)body : Py_None);
}

PyObject *space_list(space_t *self, occupants_t occupants, arena_t *arena)
{
    PyObject *list = PyList_New((Py_ssize_t)occupants.count);
    for (size_t i = 0; list && i < occupants.count; i++) {
        PyList_SetItem(list, (Py_ssize_t)i, space_occupant(self, occupants.items[i]));
    }
    space_return_arena(arena);
    return list;
}

PyObject *space_refuse(const problem_t *problem)
{
    return PyErr_Format(PyExc_ValueError, "%s", problem->text);
}

static body_t *as_body(PyObject *object)
{
    return Py_IS_TYPE(object, body_type)
               ? (body_t *)object
               : (body_t *)PyErr_Format(PyExc_TypeError, "expected a body, not %.80R", object);
}

static body_t *living_body(PyObject *object)
{
    body_t *body = as_body(object);
    if (body && body->is_removed) {
        return (body_t *)PyErr_Format(PyExc_ValueError, "%S has been removed from the world", body->name);
    }
    return body;
}

body_t *space_member(space_t *self, PyObject *object)
{
    body_t *body = living_body(object);
    if (body && !space_holds(self, body)) {
        return (body_t *)PyErr_Format(PyExc_ValueError, "%S is not on this %s; place() puts it there", body->name,
                                      self->operations->noun);
    }
    return body;
}

void space_hold(space_t *self, body_t *body)
{
    size_t known = self->room;
    if (body->slot >= known) {
        self->bodies = alloc_reserve(self->bodies, &self->room, body->slot + 1, sizeof *self->bodies);
        memset(self->bodies + known, 0, (self->room - known) * sizeof *self->bodies);
    }
    self->bodies[body->slot] = (body_t *)Py_NewRef((PyObject *)body);
}

static PyObject *put(space_t *self, body_t *body, space_place_t place)
{
    problem_t problem;
    return self->operations->place(self, body->slot, place, &problem) ? Py_NewRef(Py_None) : space_refuse(&problem);
}

static PyObject *admit(space_t *self, body_t *body, space_place_t place)
{
    const body_t *other = space_body(self, body->slot);
    if (other) {
        return PyErr_Format(PyExc_ValueError, "%S and %S are bodies of different worlds, and cannot share a %s",
                            body->name, other->name, self->operations->noun);
    }
    if (PyList_Append(body->spaces, (PyObject *)self) != 0) {
        return NULL;
    }
    problem_t problem;
    if (!self->operations->place(self, body->slot, place, &problem)) {
        PySequence_DelItem(body->spaces, -1);
        return space_refuse(&problem);
    }
    space_hold(self, body);
    Py_RETURN_NONE;
}

/* Reading the place can run the user's code, so it comes before any look at the body. */
static PyObject *parse_move(space_t *self, const char *function, PyObject *const *given, Py_ssize_t count,
                            PyObject *keywords, space_place_t *place)
{
    static const char *const names[][3] = {{"body", "cell"}, {"body", "point"}, {"body", "node"}};
    PyObject *arguments[2];
    return native_arguments(function, given, count, keywords, names[self->kind], 2, arguments) &&
                   as_body(arguments[0]) && self->operations->parse(self, arguments[1], place)
               ? arguments[0]
               : NULL;
}

PyObject *space_place_method(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    space_place_t place;
    body_t *body = (body_t *)parse_move(self, "place", given, count, keywords, &place);
    if (!body || !body_prepare_spaces(body) || !living_body((PyObject *)body)) {
        return NULL;
    }
    return space_holds(self, body) ? put(self, body, place) : admit(self, body, place);
}

PyObject *space_move_method(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    space_place_t place;
    PyObject *object = parse_move(self, "move", given, count, keywords, &place);
    body_t *body = object ? space_member(self, object) : NULL;
    return body ? put(self, body, place) : NULL;
}

PyObject *space_remove_method(space_t *self, PyObject *object)
{
    body_t *body = space_member(self, object);
    if (!body) {
        return NULL;
    }
    Py_ssize_t index = PySequence_Index(body->spaces, (PyObject *)self);
    if (index < 0 || PySequence_DelItem(body->spaces, index) != 0) {
        return NULL;
    }
    space_drop(self, body);
    Py_RETURN_NONE;
}

PyObject *space_position_method(space_t *self, PyObject *object)
{
    body_t *body = as_body(object);
    if (!body) {
        return NULL;
    }
    return space_holds(self, body) ? space_position(self, body) : Py_NewRef(Py_None);
}

int space_contains(space_t *self, PyObject *object)
{
    body_t *body = as_body(object);
    return body ? space_holds(self, body) : -1;
}
