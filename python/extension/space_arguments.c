/* Reads the numbers and pairs that the spaces' methods take. */
#include "space_parts.h"

/* Words the error of a failed conversion, unless it is the user's own exception. */
static bool complain(PyObject *object, const char *wanted)
{
    if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_OverflowError)) {
        PyErr_Format(PyExc_ValueError, "%s, and this one is too large", wanted);
    } else if (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "%s, not %.80R", wanted, object);
    }
    return false;
}

static bool take_integer(PyObject *object, int64_t *out)
{
    *out = PyLong_AsLongLong(object);
    return *out != -1 || !PyErr_Occurred();
}

static bool take_real(PyObject *object, double *out)
{
    *out = PyFloat_AsDouble(object);
    return *out != -1 || !PyErr_Occurred();
}

/* A new reference to a tuple of two. NULL, perhaps without an exception, if the object is no pair. */
static PyObject *take_pair(PyObject *object)
{
    PyObject *pair = NULL;
    if (PyTuple_CheckExact(object)) {
        pair = Py_NewRef(object);
    } else if (PySequence_Check(object) && !PyBytes_Check(object) && PySequence_Size(object) == 2) {
        pair = PySequence_Tuple(object);
    }
    if (pair && Py_SIZE(pair) != 2) {
        Py_CLEAR(pair);
    }
    return pair;
}

bool space_parse_integer(PyObject *object, const char *wanted, int64_t *out)
{
    return take_integer(object, out) || complain(object, wanted);
}

bool space_parse_real(PyObject *object, const char *wanted, double *out)
{
    return take_real(object, out) || complain(object, wanted);
}

bool space_parse_integers(PyObject *object, const char *wanted, cell_t *out)
{
    PyObject *pair = take_pair(object);
    bool is_taken =
        pair && take_integer(PyTuple_GetItem(pair, 0), &out->x) && take_integer(PyTuple_GetItem(pair, 1), &out->y);
    Py_XDECREF(pair);
    return is_taken || complain(object, wanted);
}

bool space_parse_point(PyObject *object, vec2_t *out)
{
    PyObject *pair = take_pair(object);
    bool is_taken =
        pair && take_real(PyTuple_GetItem(pair, 0), &out->x) && take_real(PyTuple_GetItem(pair, 1), &out->y);
    Py_XDECREF(pair);
    return is_taken || complain(object, "a point is a pair of numbers (x, y)");
}

bool space_parse_capacity(PyObject *object, size_t *out)
{
    int64_t capacity = 0;
    if (object && object != Py_None) {
        if (!space_parse_integer(object, "a capacity is a whole number or None", &capacity)) {
            return false;
        }
        if (capacity < 1) {
            PyErr_Format(PyExc_ValueError, "a capacity is at least 1, or None for no limit, not %R", object);
            return false;
        }
    }
    *out = (size_t)capacity;
    return true;
}

PyObject *space_capacity(size_t capacity)
{
    return capacity ? PyLong_FromSize_t(capacity) : Py_NewRef(Py_None);
}

bool space_parse_cell(space_t *self, PyObject *object, cell_t *out)
{
    if (Py_IS_TYPE(object, body_type)) {
        const body_t *body = space_member(self, object);
        *out = body ? grid_cell_of(self->grid, body->slot) : (cell_t){0};
        return body != NULL;
    }
    if (!space_parse_integers(object, "a cell is a pair of whole numbers (x, y)", out)) {
        return false;
    }
    if (!grid_contains(self->grid, *out)) {
        grid_options_t options = grid_options(self->grid);
        PyErr_Format(PyExc_ValueError, "cell (%lld, %lld) is off the grid, which is %lld by %lld", (long long)out->x,
                     (long long)out->y, (long long)options.width, (long long)options.height);
        return false;
    }
    return true;
}
