#include "maths.h"

#include <muster/maths.h>

/* With the exceptions of Python's `math`. An infinite result is an overflow if the function can have one, and
 * otherwise a pole. */
static PyObject *checked(double result, double x, double y, bool can_overflow)
{
    bool is_infinite = isinf(result) && isfinite(x) && isfinite(y);
    if (is_infinite && can_overflow) {
        return PyErr_Format(PyExc_OverflowError, "math range error");
    }
    if (is_infinite || (isnan(result) && !isnan(x) && !isnan(y))) {
        return PyErr_Format(PyExc_ValueError, "math domain error");
    }
    return PyFloat_FromDouble(result);
}

static PyObject *of_one(double (*function)(double), PyObject *argument, bool can_overflow)
{
    double x = PyFloat_AsDouble(argument);
    return x == -1 && PyErr_Occurred() ? NULL : checked(function(x), x, 0, can_overflow);
}

static PyObject *of_two(double (*function)(double, double), PyObject *arguments, const char *format)
{
    double x = 0, y = 0;
    return PyArg_ParseTuple(arguments, format, &x, &y) ? checked(function(x, y), x, y, x != 0) : NULL;
}

/* Each with whether it can overflow. */
#define FUNCTIONS_OF_ONE(X) \
    X(sin, false) \
    X(cos, false) \
    X(tan, false) \
    X(asin, false) \
    X(acos, false) \
    X(atan, false) \
    X(sinh, true) \
    X(cosh, true) \
    X(tanh, false) \
    X(exp, true) \
    X(exp2, true) \
    X(expm1, true) \
    X(log, false) \
    X(log2, false) \
    X(log10, false) \
    X(log1p, false) \
    X(cbrt, false)
#define FUNCTIONS_OF_TWO(X) X(atan2) X(pow) X(hypot)

#define DEFINE_OF_ONE(name, can_overflow) \
    static PyObject *call_##name(PyObject *module, PyObject *argument) \
    { \
        (void)module; \
        return of_one(maths_##name, argument, can_overflow); \
    }
#define DEFINE_OF_TWO(name) \
    static PyObject *call_##name(PyObject *module, PyObject *arguments) \
    { \
        (void)module; \
        return of_two(maths_##name, arguments, "dd:" #name); \
    }
FUNCTIONS_OF_ONE(DEFINE_OF_ONE)
FUNCTIONS_OF_TWO(DEFINE_OF_TWO)

#define LIST_OF_ONE(name, can_overflow) {#name, call_##name, METH_O},
#define LIST_OF_TWO(name) {#name, call_##name, METH_VARARGS},

bool maths_add(PyObject *module)
{
    static PyMethodDef functions[] = {FUNCTIONS_OF_ONE(LIST_OF_ONE) FUNCTIONS_OF_TWO(LIST_OF_TWO){0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
