#include "random.h"

#include "user_call.h"

#include <stdlib.h>

typedef struct {
    PyObject ob_base;
    random_t own;
    random_t *stream;  /* NULL once its turn has ended */
    bool follows_call; /* a world's: it draws from whichever call is under way */
} random_object_t;

static PyTypeObject *random_type;

PyObject *random_object_over(random_t *stream)
{
    random_object_t *self = (random_object_t *)native_allocate(random_type);
    if (self) {
        self->stream = stream;
    }
    return (PyObject *)self;
}

void random_object_end(PyObject *self)
{
    ((random_object_t *)self)->stream = NULL;
}

static random_t *stream_of(const random_object_t *self)
{
    if (self->follows_call) {
        return user_call_random("self.random");
    }
    if (!self->stream) {
        PyErr_SetString(PyExc_RuntimeError,
                        "\"random\" is used after its turn has ended; use the turn that the running "
                        "function was given");
    }
    return self->stream;
}

/* Takes any number whose value is whole, such as NumPy's, or 6.0. */
static PyObject *whole(PyObject *number)
{
    PyObject *integer = PyLong_CheckExact(number) ? Py_NewRef(number) : PyNumber_Long(number);
    int is_equal = !integer ? -1 : integer == number ? 1 : PyObject_RichCompareBool(integer, number, Py_EQ);
    if (is_equal == 0) {
        PyErr_Format(PyExc_ValueError, "expected a whole number, not %R", number);
    }
    if (is_equal != 1) {
        Py_CLEAR(integer);
    }
    return integer;
}

static bool read_bits(PyObject *number, uint64_t *out)
{
    PyObject *integer = whole(number);
    *out = integer ? PyLong_AsUnsignedLongLongMask(integer) : 0;
    Py_XDECREF(integer);
    return integer != NULL;
}

static int initialise(random_object_t *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *key = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O:Random", (char *[]){"key", NULL}, &key)) {
        return -1;
    }
    self->own = (random_t){0};
    self->stream = &self->own;
    return read_bits(key, &self->own.key) ? 0 : -1;
}

static PyObject *bits(random_object_t *self, PyObject *unused)
{
    (void)unused;
    random_t *stream = stream_of(self);
    return stream ? PyLong_FromUnsignedLongLong(random_bits(stream)) : NULL;
}

static PyObject *unit(random_object_t *self, PyObject *unused)
{
    (void)unused;
    random_t *stream = stream_of(self);
    return stream ? PyFloat_FromDouble(random_unit(stream)) : NULL;
}

static PyObject *normal(random_object_t *self, PyObject *unused)
{
    (void)unused;
    random_t *stream = stream_of(self);
    return stream ? PyFloat_FromDouble(random_normal(stream)) : NULL;
}

static PyObject *between(random_object_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    PyObject *ends[2];
    if (!native_arguments("between", given, count, keywords, (const char *[]){"low", "high", NULL}, 2, ends)) {
        return NULL;
    }
    double low = PyFloat_AsDouble(ends[0]);
    double high = PyErr_Occurred() ? 0 : PyFloat_AsDouble(ends[1]);
    random_t *stream = PyErr_Occurred() ? NULL : stream_of(self);
    return stream ? PyFloat_FromDouble(random_between(stream, low, high)) : NULL;
}

static PyObject *below(random_object_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    PyObject *number = NULL;
    if (!native_arguments("below", given, count, keywords, (const char *[]){"bound", NULL}, 1, &number) ||
        !(number = whole(number))) {
        return NULL;
    }
    uint64_t bound = PyLong_AsUnsignedLongLong(number);
    bool fits = bound != UINT64_MAX || !PyErr_Occurred();
    if (!fits) {
        PyErr_Format(PyExc_ValueError, "the bound must be from 0 to 2**64 - 1, not %S", number);
    }
    Py_DECREF(number);
    random_t *stream = fits ? stream_of(self) : NULL;
    return stream ? PyLong_FromUnsignedLongLong(random_below(stream, bound)) : NULL;
}

static PyObject *choice(random_object_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    PyObject *items = NULL;
    if (!native_arguments("choice", given, count, keywords, (const char *[]){"items", NULL}, 1, &items)) {
        return NULL;
    }
    Py_ssize_t length = PyObject_Length(items);
    if (length == 0) {
        PyErr_SetString(PyExc_IndexError, "there is nothing to choose from");
    }
    random_t *stream = length > 0 ? stream_of(self) : NULL;
    PyObject *place = stream ? PyLong_FromUnsignedLongLong(random_below(stream, (uint64_t)length)) : NULL;
    PyObject *item = place ? PyObject_GetItem(items, place) : NULL;
    Py_XDECREF(place);
    return item;
}

static PyObject *shuffled(random_object_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    PyObject *items = NULL;
    if (!native_arguments("shuffled", given, count, keywords, (const char *[]){"items", NULL}, 1, &items) ||
        !(items = PySequence_Tuple(items))) {
        return NULL;
    }
    random_t *stream = stream_of(self);
    PyObject *result = stream ? PyList_New(Py_SIZE(items)) : NULL;
    if (result) {
        size_t *order = alloc_zeroed((size_t)Py_SIZE(items) + 1, sizeof *order);
        random_order(stream, order, (size_t)Py_SIZE(items));
        for (Py_ssize_t i = 0; i < Py_SIZE(items); i++) {
            PyList_SetItem(result, i, Py_NewRef(PyTuple_GetItem(items, (Py_ssize_t)order[i])));
        }
        free(order);
    }
    Py_DECREF(items);
    return result;
}

/* Calls the function of that name in muster.draws, with the generator as its first argument. */
static PyObject *derived_draw(const char *name, PyObject *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *function = native_import("muster.draws", name);
    PyObject *method = function ? PyObject_CallMethod(function, "__get__", "O", self) : NULL;
    PyObject *result = method ? PyObject_Call(method, arguments, keywords) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(method);
    return result;
}

#define DERIVED_DRAWS(X) \
    X(random) X(uniform) X(randrange) X(randint) X(gauss) X(expovariate) X(shuffle) X(sample) X(choices)
#define DEFINE_DERIVED(name) \
    static PyObject *draw_##name(PyObject *self, PyObject *arguments, PyObject *keywords) \
    { \
        return derived_draw(#name, self, arguments, keywords); \
    }
#define LIST_DERIVED(name) {#name, NATIVE_METHOD(draw_##name), METH_VARARGS | METH_KEYWORDS, "As random." #name "."},
DERIVED_DRAWS(DEFINE_DERIVED)

/* A copy goes on from the same draw. */
static PyObject *reduce(random_object_t *self, PyObject *unused)
{
    (void)unused;
    const random_t *stream = stream_of(self);
    return stream ? Py_BuildValue("O(K)K", Py_TYPE((PyObject *)self), stream->key, stream->drawn) : NULL;
}

static PyObject *set_state(random_object_t *self, PyObject *drawn)
{
    return read_bits(drawn, &self->own.drawn) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *turn_key(PyObject *module, PyObject *arguments)
{
    (void)module;
    long long seed = 0, tick = 0, round = 0;
    const char *agent = NULL;
    return PyArg_ParseTuple(arguments, "LsLL", &seed, &agent, &tick, &round)
               ? PyLong_FromUnsignedLongLong(random_key(seed, agent, tick, round))
               : NULL;
}

bool random_add(PyObject *module)
{
    enum { KEYWORDS = METH_FASTCALL | METH_KEYWORDS };
    static PyMethodDef methods[] = {
        {"bits", NATIVE_METHOD(bits), METH_NOARGS, "64 of them, which also make a seed for another generator."},
        {"unit", NATIVE_METHOD(unit), METH_NOARGS, "Uniform in [0, 1)."},
        {"between", NATIVE_METHOD(between), KEYWORDS, "between(low, high): uniform in [low, high)."},
        {"normal", NATIVE_METHOD(normal), METH_NOARGS, "With mean 0 and variance 1."},
        {"below", NATIVE_METHOD(below), KEYWORDS, "below(bound): a whole number, uniform in [0, bound)."},
        {"choice", NATIVE_METHOD(choice), KEYWORDS, "choice(items): one of a sequence."},
        {"shuffled", NATIVE_METHOD(shuffled), KEYWORDS, "shuffled(items): a new list, in any order."},
        {"__reduce__", NATIVE_METHOD(reduce), METH_NOARGS},
        {"__setstate__", NATIVE_METHOD(set_state), METH_O},
        DERIVED_DRAWS(LIST_DERIVED){0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_doc, "Random(key): counter-based random numbers, the same on every machine and in C."},
        {Py_tp_init, initialise},
        {Py_tp_dealloc, native_free},
        {Py_tp_methods, methods},
        {0},
    };
    static PyType_Spec spec = {"muster.Random", sizeof(random_object_t), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                               slots};
    static PyMethodDef functions[] = {{"turn_key", turn_key, METH_VARARGS}, {0}};
    PyObject *of_world = (random_type = native_add_type(module, &spec)) ? random_object_over(NULL) : NULL;
    if (of_world) {
        ((random_object_t *)of_world)->follows_call = true;
    }
    bool is_added = of_world && PyModule_AddObjectRef(module, "WORLD_RANDOM", of_world) == 0;
    Py_XDECREF(of_world);
    return is_added && PyModule_AddFunctions(module, functions) == 0;
}
