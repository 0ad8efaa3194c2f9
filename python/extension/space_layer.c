#include "space_parts.h"

static size_t count_of(const layer_t *self)
{
    return (size_t)(self->shape[0] * self->shape[1]);
}

static void fill_with(layer_t *self, double value)
{
    for (size_t i = 0; i < count_of(self); i++) {
        self->values[i] = value;
    }
}

PyObject *layer_new(space_t *grid, PyObject *name, double fill)
{
    const char *text = NULL;
    layer_t *self = PyArg_Parse(name, "s", &text) ? (layer_t *)native_allocate(layer_type) : NULL;
    if (!self) {
        return NULL;
    }
    problem_t problem;
    grid_options_t options = grid_options(grid->grid);
    self->space = (space_t *)Py_NewRef((PyObject *)grid);
    self->shape[0] = options.width;
    self->shape[1] = options.height;
    self->strides[0] = sizeof(double);
    self->strides[1] = options.width * (Py_ssize_t)sizeof(double);
    self->values = grid_add_layer(grid->grid, text, &problem);
    self->name = self->values ? PyUnicode_FromString(text) : space_refuse(&problem);
    if (!self->name || PyDict_SetItem(grid->layers, self->name, (PyObject *)self) != 0) {
        Py_DECREF(self);
        return NULL;
    }
    fill_with(self, fill);
    return (PyObject *)self;
}

/* It has no tp_clear, since its values are the grid's. The grid's dict of layers breaks their cycle. */
static int traverse(layer_t *self, visitproc visit, void *arg)
{
    Py_VISIT(self->space);
    Py_VISIT(Py_TYPE((PyObject *)self));
    return 0;
}

static void dealloc(layer_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF((PyObject *)self->space);
    Py_XDECREF(self->name);
    native_free((PyObject *)self);
}

static double *find(layer_t *self, PyObject *key)
{
    cell_t cell;
    return space_parse_cell(self->space, key, &cell) ? &self->values[grid_index(self->space->grid, cell)] : NULL;
}

static PyObject *get(layer_t *self, PyObject *key)
{
    const double *value = find(self, key);
    return value ? PyFloat_FromDouble(*value) : NULL;
}

static int set(layer_t *self, PyObject *key, PyObject *object)
{
    if (!object) {
        PyErr_SetString(PyExc_TypeError, "a layer's values cannot be deleted");
        return -1;
    }
    double value = 0;
    double *place = find(self, key);
    if (!place || !space_parse_real(object, "a layer's value is a number", &value)) {
        return -1;
    }
    *place = value;
    return 0;
}

static PyObject *fill(layer_t *self, PyObject *object)
{
    double value = 0;
    if (!space_parse_real(object, "a layer's value is a number", &value)) {
        return NULL;
    }
    fill_with(self, value);
    Py_RETURN_NONE;
}

/* numpy.sum(layer) calls this with axis=None and out=None. */
static PyObject *sum(layer_t *self, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"axis", "out", NULL};
    PyObject *axis = Py_None, *out = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|OO:sum", names, &axis, &out)) {
        return NULL;
    }
    if (axis != Py_None || out != Py_None) {
        return PyErr_Format(PyExc_TypeError, "sum() adds up the whole layer; for more, use numpy.asarray(layer)");
    }
    double total = 0;
    for (size_t i = 0; i < count_of(self); i++) {
        total += self->values[i];
    }
    return PyFloat_FromDouble(total);
}

/* Indexed [x, y], the rows of the grid are in Fortran's order. */
static int get_buffer(layer_t *self, Py_buffer *view, int flags)
{
    if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES || (flags & PyBUF_C_CONTIGUOUS) == PyBUF_C_CONTIGUOUS) {
        view->obj = NULL;
        PyErr_SetString(PyExc_BufferError, "a layer is not C-contiguous");
        return -1;
    }
    *view = (Py_buffer){.buf = self->values,
                        .obj = Py_NewRef((PyObject *)self),
                        .len = (Py_ssize_t)(count_of(self) * sizeof(double)),
                        .itemsize = sizeof(double),
                        .ndim = 2,
                        .format = flags & PyBUF_FORMAT ? "d" : NULL,
                        .shape = self->shape,
                        .strides = self->strides};
    return 0;
}

static PyObject *describe(layer_t *self)
{
    return PyUnicode_FromFormat("<Layer %U, %zd by %zd>", self->name, self->shape[0], self->shape[1]);
}

static PyMethodDef methods[] = {
    {"fill", NATIVE_METHOD(fill), METH_O, "Gives every cell the same value."},
    {"sum", NATIVE_METHOD(sum), METH_VARARGS | METH_KEYWORDS, "The sum of all cells' values."},
    {0},
};

static PyMemberDef members[] = {
    {"name", T_OBJECT_EX, offsetof(layer_t, name), READONLY},
    {"grid", T_OBJECT_EX, offsetof(layer_t, space), READONLY},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "A number for each cell of a grid, as layer[x, y]. Grid.add_layer makes one."},
    {Py_tp_traverse, traverse},
    {Py_tp_dealloc, dealloc},
    {Py_tp_repr, describe},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_mp_subscript, get},
    {Py_mp_ass_subscript, set},
    {Py_bf_getbuffer, get_buffer},
    {0},
};

PyType_Spec layer_spec = {"muster.Layer", sizeof(layer_t), 0, SPACE_FLAGS | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
