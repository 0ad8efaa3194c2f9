/* What a space has besides its options and layers, as a tuple of its bodies and of arrays in bytes:
 *
 *     a grid      bodies, places, next
 *     a plane     bodies, slots, positions, columns, rows
 *     a network   bodies, places, next, degrees, links, positions */
#include "space_parts.h"
#include "state.h"

typedef __typeof__(*(muster_saved_network_t){0}.links.items) links_t;

static PyObject *array_of(const void *items, size_t count, size_t size)
{
    return PyBytes_FromStringAndSize(count ? items : "", (Py_ssize_t)(count * size));
}

static PyObject *save_network(const network_t *network, PyObject *bodies, size_t known)
{
    muster_saved_network_t saved = network_save(network);
    int64_t *degrees = alloc_resize(NULL, saved.links.count + 2 * network_edge_count(network), sizeof *degrees);
    int64_t *links = degrees + saved.links.count;
    size_t count = 0;
    for (size_t node = 0; node < saved.links.count; node++) {
        const links_t *own = &saved.links.items[node];
        degrees[node] = (int64_t)own->count;
        for (size_t i = 0; i < own->count; i++) {
            links[count++] = own->items[i];
        }
    }
    PyObject *parts =
        Py_BuildValue("NNNNNN", bodies, array_of(saved.occupants.places.items, known, sizeof(int64_t)),
                      array_of(saved.occupants.next.items, known, sizeof(int64_t)),
                      array_of(degrees, saved.links.count, sizeof *degrees), array_of(links, count, sizeof *links),
                      array_of(saved.positions.items, saved.positions.count, sizeof(vec2_t)));
    free(degrees);
    return parts;
}

static size_t population(const space_t *self)
{
    return self->grid    ? grid_population(self->grid)
           : self->plane ? plane_population(self->plane)
                         : network_population(self->network);
}

static bool has(const space_t *self, size_t occupant)
{
    return self->grid    ? grid_has(self->grid, occupant)
           : self->plane ? plane_has(self->plane, occupant)
                         : network_has(self->network, occupant);
}

/* The arrays end at the highest occupant, so that they do not tell who has been there before. */
static PyObject *save_space(PyObject *module, PyObject *object)
{
    (void)module;
    space_t *self = space_of(object);
    PyObject *bodies = self ? PyTuple_New((Py_ssize_t)population(self)) : PyErr_Format(PyExc_TypeError, "not a space");
    if (!self || !bodies) {
        return NULL;
    }
    size_t known = 0;
    for (Py_ssize_t count = 0; count < Py_SIZE(bodies); known++) {
        if (known == self->room) {
            Py_DECREF(bodies);
            return native_fail("a space changed while it was being saved");
        }
        if (self->bodies[known]) {
            PyTuple_SetItem(bodies, count++, space_occupant(self, known));
        }
    }
    if (self->grid) {
        muster_saved_occupants_t saved = grid_save(self->grid).occupants;
        return Py_BuildValue("NNN", bodies, array_of(saved.places.items, known, sizeof(int64_t)),
                             array_of(saved.next.items, known, sizeof(int64_t)));
    }
    if (self->plane) {
        muster_saved_plane_t saved = plane_save(self->plane);
        return Py_BuildValue("NNNLL", bodies, array_of(saved.slots.items, known, sizeof(int64_t)),
                             array_of(saved.positions.items, known, sizeof(vec2_t)), (long long)saved.columns,
                             (long long)saved.rows);
    }
    return save_network(self->network, bodies, known);
}

/* Points one of the toolkit's saved lists at the content of a bytes object, which is aligned for it. */
#define BORROW(list, bytes) \
    ((list).items = (void *)PyBytes_AsString(bytes), (list).count = (size_t)Py_SIZE(bytes) / sizeof *(list).items)

static bool load_grid(space_t *self, PyObject *parts, problem_t *problem)
{
    PyObject *bodies = NULL, *places = NULL, *next = NULL;
    if (!PyArg_ParseTuple(parts, "OSS", &bodies, &places, &next)) {
        return false;
    }
    muster_saved_grid_t saved = grid_save(self->grid);
    BORROW(saved.occupants.places, places);
    BORROW(saved.occupants.next, next);
    return saved.layers.count == 0 ? grid_load(self->grid, &saved, problem)
                                   : problem_set(problem, "a grid is loaded before it has layers");
}

static bool load_plane(space_t *self, PyObject *parts, problem_t *problem)
{
    PyObject *bodies = NULL, *slots = NULL, *positions = NULL;
    long long columns = 0, rows = 0;
    if (!PyArg_ParseTuple(parts, "OSSLL", &bodies, &slots, &positions, &columns, &rows)) {
        return false;
    }
    muster_saved_plane_t saved = {.columns = columns, .rows = rows};
    BORROW(saved.slots, slots);
    BORROW(saved.positions, positions);
    return plane_load(self->plane, &saved, problem);
}

static bool load_network(space_t *self, PyObject *parts, problem_t *problem)
{
    PyObject *bodies = NULL, *places = NULL, *next = NULL, *degree_bytes = NULL, *link_bytes = NULL, *positions = NULL;
    if (!PyArg_ParseTuple(parts, "OSSSSS", &bodies, &places, &next, &degree_bytes, &link_bytes, &positions)) {
        return false;
    }
    muster_saved_network_t saved = {0};
    links_t degrees, left;
    BORROW(saved.occupants.places, places);
    BORROW(saved.occupants.next, next);
    BORROW(saved.positions, positions);
    BORROW(degrees, degree_bytes);
    BORROW(left, link_bytes);
    saved.links.items = alloc_zeroed(degrees.count + 1, sizeof(links_t));
    for (; saved.links.count < degrees.count; saved.links.count++) {
        size_t degree = (size_t)degrees.items[saved.links.count];
        if (degree > left.count) {
            break;
        }
        saved.links.items[saved.links.count] = (links_t){left.items, degree};
        left = (links_t){left.items + degree, left.count - degree};
    }
    bool is_loaded = network_load(self->network, &saved, problem);
    free(saved.links.items);
    return is_loaded;
}

static bool hold_all(space_t *self, PyObject *bodies, problem_t *problem)
{
    bool is_sound = PyTuple_Check(bodies) && (size_t)Py_SIZE(bodies) == population(self);
    for (Py_ssize_t i = 0; is_sound && i < Py_SIZE(bodies); i++) {
        PyObject *item = PyTuple_GetItem(bodies, i);
        body_t *body = (body_t *)item;
        is_sound =
            Py_IS_TYPE(item, body_type) && !body->is_removed && has(self, body->slot) && !space_body(self, body->slot);
        if (is_sound) {
            space_hold(self, body);
        }
    }
    return is_sound || problem_set(problem, "a space's bodies are not its occupants");
}

/* load_space(space, parts) fills a new space, which must be dropped after a failure. set_spaces completes it. */
static PyObject *load_space(PyObject *module, PyObject *arguments)
{
    (void)module;
    static bool (*const loaders[])(space_t *, PyObject *, problem_t *) = {load_grid, load_plane, load_network};
    PyObject *object = NULL, *parts = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!", &object, &PyTuple_Type, &parts)) {
        return NULL;
    }
    space_t *self = space_of(object);
    if (!self || self->room > 0) {
        return PyErr_Format(PyExc_TypeError, "not a new space");
    }
    problem_t problem;
    if (loaders[self->kind](self, parts, &problem) && hold_all(self, PyTuple_GetItem(parts, 0), &problem)) {
        Py_RETURN_NONE;
    }
    return PyErr_Occurred() ? NULL : space_refuse(&problem);
}

/* set_spaces(body, spaces) tells a loaded body which spaces hold it. */
static PyObject *set_spaces(PyObject *module, PyObject *arguments)
{
    (void)module;
    body_t *body = NULL;
    PyObject *given = NULL;
    PyObject *spaces = PyArg_ParseTuple(arguments, "O!O", body_type, &body, &given) ? PySequence_List(given) : NULL;
    if (!spaces) {
        return NULL;
    }
    for (Py_ssize_t i = 0; i < Py_SIZE(spaces); i++) {
        const space_t *space = space_of(PyList_GetItem(spaces, i));
        if (!space || space_body(space, body->slot) != body) {
            Py_DECREF(spaces);
            return PyErr_Format(PyExc_ValueError, "a body is not in one of its spaces");
        }
    }
    native_replace(&body->spaces, spaces);
    Py_RETURN_NONE;
}

/* A layer's values, row after row, with one kind of NaN. */
static PyObject *save_layer(PyObject *module, PyObject *arguments)
{
    (void)module;
    layer_t *layer = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", layer_type, &layer)) {
        return NULL;
    }
    size_t count = (size_t)(layer->shape[0] * layer->shape[1]);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(double)));
    double *values = bytes ? (void *)PyBytes_AsString(bytes) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        values[i] = isnan(layer->values[i]) ? (double)NAN : layer->values[i];
    }
    return bytes;
}

/* load_layer(grid, name, values) */
static PyObject *load_layer(PyObject *module, PyObject *arguments)
{
    (void)module;
    space_t *grid = NULL;
    PyObject *name = NULL, *values = NULL;
    if (!PyArg_ParseTuple(arguments, "O!US", space_types[SPACE_GRID], &grid, &name, &values)) {
        return NULL;
    }
    grid_options_t options = grid_options(grid->grid);
    if (Py_SIZE(values) != options.width * options.height * (Py_ssize_t)sizeof(double)) {
        return PyErr_Format(PyExc_ValueError, "a layer does not fit its grid");
    }
    layer_t *layer = (layer_t *)layer_new(grid, name, 0);
    if (layer) {
        memcpy(layer->values, PyBytes_AsString(values), (size_t)Py_SIZE(values));
    }
    return (PyObject *)layer;
}

bool state_spaces_add(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"save_space", save_space, METH_O},       {"load_space", load_space, METH_VARARGS},
        {"set_spaces", set_spaces, METH_VARARGS}, {"save_layer", save_layer, METH_VARARGS},
        {"load_layer", load_layer, METH_VARARGS}, {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
