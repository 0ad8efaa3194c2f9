#include "space_parts.h"
#include "user_call.h"

enum { MOST_KEPT_CELLS = 1 << 18 };

/* The cell must be within the grid's sides, even on a torus. */
static PyObject *cell_to_python(space_t *self, cell_t cell)
{
    PyObject **kept = self->cells ? &self->cells[grid_index(self->grid, cell)] : NULL;
    if (kept && *kept) {
        return Py_NewRef(*kept);
    }
    PyObject *pair = native_pair(PyLong_FromLongLong(cell.x), PyLong_FromLongLong(cell.y));
    if (kept) {
        native_replace(kept, Py_XNewRef(pair));
    }
    return pair;
}

static bool parse(space_t *self, PyObject *object, space_place_t *out)
{
    return space_parse_cell(self, object, &out->cell);
}

static bool place(space_t *self, size_t occupant, space_place_t where, problem_t *problem)
{
    return grid_place(self->grid, occupant, where.cell, problem);
}

static void take_out(space_t *self, size_t occupant)
{
    grid_remove(self->grid, occupant);
}

static PyObject *position(space_t *self, size_t occupant)
{
    return cell_to_python(self, grid_cell_of(self->grid, occupant));
}

static const space_operations_t operations = {"grid", parse, place, take_out, position};

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    static char *names[] = {"width", "height", "capacity", "torus", NULL};
    PyObject *width = NULL, *height = NULL, *capacity = NULL;
    int is_torus = 0;
    grid_options_t options = {0};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|Op:Grid", names, &width, &height, &capacity, &is_torus) ||
        !space_parse_integer(width, "a grid's width is a whole number", &options.width) ||
        !space_parse_integer(height, "a grid's height is a whole number", &options.height) ||
        !space_parse_capacity(capacity, &options.capacity)) {
        return NULL;
    }
    options.is_torus = is_torus;
    space_t *self = space_new(SPACE_GRID, &operations);
    if (!self) {
        return NULL;
    }
    problem_t problem;
    self->grid = grid_new(options, &problem);
    self->layers = self->grid ? PyDict_New() : space_refuse(&problem);
    if (!self->layers) {
        Py_CLEAR(self);
    } else if (options.width * options.height <= MOST_KEPT_CELLS) {
        self->cell_count = (size_t)(options.width * options.height);
        self->cells = alloc_zeroed(2 * self->cell_count, sizeof *self->cells);
    }
    return (PyObject *)self;
}

typedef struct {
    PyObject *centre;
    int64_t radius;
    grid_neighbourhood_t neighbourhood;
} query_t;

static bool parse_query(const char *function, const char *centre, PyObject *const *given, Py_ssize_t count,
                        PyObject *keywords, query_t *out)
{
    const char *const names[] = {centre, "radius", "diagonal", NULL};
    PyObject *arguments[3];
    out->radius = 1;
    if (!native_arguments(function, given, count, keywords, names, 1, arguments) ||
        (arguments[1] && !space_parse_integer(arguments[1], "a radius on a grid is a whole number", &out->radius))) {
        return false;
    }
    if (out->radius < 0) {
        PyErr_Format(PyExc_ValueError, "a radius is at least 0, not %R", arguments[1]);
        return false;
    }
    int is_diagonal = arguments[2] ? PyObject_IsTrue(arguments[2]) : 1;
    out->centre = arguments[0];
    out->neighbourhood = is_diagonal ? GRID_MOORE : GRID_VON_NEUMANN;
    return is_diagonal >= 0;
}

static PyObject *neighbours(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    query_t query;
    const body_t *body =
        parse_query("neighbours", "body", given, count, keywords, &query) ? space_member(self, query.centre) : NULL;
    if (!body) {
        return NULL;
    }
    arena_t arena = space_borrow_arena();
    return space_list(self, grid_neighbours(self->grid, body->slot, query.radius, query.neighbourhood, &arena), &arena);
}

static PyObject *cells_around(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    query_t query;
    cell_t centre;
    if (!parse_query("cells_around", "cell", given, count, keywords, &query) ||
        !space_parse_cell(self, query.centre, &centre)) {
        return NULL;
    }
    bool is_usual = self->cells && query.radius == 1 && query.neighbourhood == GRID_MOORE;
    PyObject **kept = is_usual ? &self->cells[self->cell_count + grid_index(self->grid, centre)] : NULL;
    if (kept && *kept) {
        return PySequence_List(*kept);
    }
    arena_t arena = space_borrow_arena();
    cells_t cells = grid_cells_around(self->grid, centre, query.radius, query.neighbourhood, &arena);
    PyObject *list = PyList_New((Py_ssize_t)cells.count);
    for (size_t i = 0; list && i < cells.count; i++) {
        PyObject *cell = cell_to_python(self, cells.items[i]);
        if (!cell || PyList_SetItem(list, (Py_ssize_t)i, cell) != 0) {
            Py_CLEAR(list);
        }
    }
    space_return_arena(&arena);
    if (list && kept) {
        native_replace(kept, PyList_AsTuple(list));
    }
    if (kept && !*kept) {
        Py_CLEAR(list);
    }
    return list;
}

static PyObject *at(space_t *self, PyObject *object)
{
    cell_t cell;
    if (!space_parse_cell(self, object, &cell)) {
        return NULL;
    }
    arena_t arena = space_borrow_arena();
    return space_list(self, grid_occupants(self->grid, cell, &arena), &arena);
}

static PyObject *is_empty(space_t *self, PyObject *object)
{
    cell_t cell;
    return space_parse_cell(self, object, &cell) ? PyBool_FromLong(grid_count(self->grid, cell) == 0) : NULL;
}

static PyObject *random_cell(space_t *self, PyObject *unused)
{
    (void)unused;
    random_t *random = user_call_random("random_cell()");
    return random ? cell_to_python(self, grid_random_cell(self->grid, random)) : NULL;
}

static PyObject *random_empty(space_t *self, PyObject *unused)
{
    (void)unused;
    random_t *random = user_call_random("random_empty()");
    if (!random) {
        return NULL;
    }
    cell_t cell;
    problem_t problem;
    return grid_random_empty(self->grid, random, &cell, &problem) ? cell_to_python(self, cell) : space_refuse(&problem);
}

static PyObject *add_layer(space_t *self, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"name", "fill", NULL};
    PyObject *name = NULL;
    double fill = 0;
    return PyArg_ParseTupleAndKeywords(arguments, keywords, "U|d:add_layer", names, &name, &fill)
               ? layer_new(self, name, fill)
               : NULL;
}

static PyObject *get_cells(space_t *self, void *unused)
{
    (void)unused;
    grid_options_t options = grid_options(self->grid);
    PyObject *list = PyList_New(options.width * options.height);
    for (int64_t i = 0; list && i < options.width * options.height; i++) {
        PyObject *cell = cell_to_python(self, (cell_t){i % options.width, i / options.width});
        if (!cell || PyList_SetItem(list, i, cell) != 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *get_width(space_t *self, void *unused)
{
    (void)unused;
    return PyLong_FromLongLong(grid_options(self->grid).width);
}

static PyObject *get_height(space_t *self, void *unused)
{
    (void)unused;
    return PyLong_FromLongLong(grid_options(self->grid).height);
}

static PyObject *get_capacity(space_t *self, void *unused)
{
    (void)unused;
    return space_capacity(grid_options(self->grid).capacity);
}

static PyObject *get_torus(space_t *self, void *unused)
{
    (void)unused;
    return PyBool_FromLong(grid_options(self->grid).is_torus);
}

static PyObject *get_layers(space_t *self, void *unused)
{
    (void)unused;
    return PyDict_Copy(self->layers);
}

static PyObject *describe(space_t *self)
{
    grid_options_t options = grid_options(self->grid);
    return PyUnicode_FromFormat("<Grid %lld by %lld with %zu bodies>", (long long)options.width,
                                (long long)options.height, grid_population(self->grid));
}

static PyMethodDef methods[] = {
    SPACE_METHODS,
    {"neighbours", NATIVE_METHOD(neighbours), SPACE_FAST,
     "neighbours($self, body, radius=1, diagonal=True)\n--\n\nThe other bodies in its cell and in those around it."},
    {"cells_around", NATIVE_METHOD(cells_around), SPACE_FAST,
     "cells_around($self, cell, radius=1, diagonal=True)\n--\n\nThe other cells near a cell or a body."},
    {"at", NATIVE_METHOD(at), METH_O, "The bodies in a cell, with the latest to arrive first."},
    {"is_empty", NATIVE_METHOD(is_empty), METH_O, "Whether a cell has no body."},
    {"random_cell", NATIVE_METHOD(random_cell), METH_NOARGS, "Any cell."},
    {"random_empty", NATIVE_METHOD(random_empty), METH_NOARGS, "A cell that has no body."},
    {"add_layer", NATIVE_METHOD(add_layer), METH_VARARGS | METH_KEYWORDS,
     "add_layer($self, name, fill=0.0)\n--\n\nAdds a number to every cell, and returns the Layer."},
    {0},
};

static PyGetSetDef properties[] = {
    {"cells", (getter)get_cells, NULL, "Every cell, row after row."},
    {"width", (getter)get_width},
    {"height", (getter)get_height},
    {"capacity", (getter)get_capacity},
    {"torus", (getter)get_torus},
    {"layers", (getter)get_layers, NULL, "The layers, by name."},
    {0},
};

static PyType_Slot slots[] = {
    SPACE_SLOTS,
    {Py_tp_doc, "Grid(width, height, capacity=None, torus=False)\n--\n\nSquare cells (x, y) that hold bodies."},
    {Py_tp_new, create},
    {Py_tp_repr, describe},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec space_grid_spec = {"muster.Grid", sizeof(space_t), 0, SPACE_FLAGS, slots};
