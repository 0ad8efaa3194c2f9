#include "native.h"

PyObject *native_import(const char *module, const char *name)
{
    PyObject *home = PyImport_ImportModule(module);
    PyObject *found = home ? PyObject_GetAttrString(home, name) : NULL;
    Py_XDECREF(home);
    return found;
}

PyObject *native_fail(const char *format, ...)
{
    arena_t arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    PyErr_Clear();
    PyObject *kind = native_import("muster.errors", "MusterError");
    if (kind) {
        PyErr_Format(kind, "%s", text); /* which replaces what is not UTF-8 */
        Py_DECREF(kind);
    }
    arena_release(&arena);
    return NULL;
}

PyObject *native_raise(const problem_t *problem)
{
    return native_fail("%s", problem->text);
}

PyTypeObject *native_add_type(PyObject *module, PyType_Spec *spec)
{
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

PyObject *native_allocate(PyTypeObject *type)
{
    return PyType_GenericAlloc(type, 0);
}

void native_free(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static bool take_keyword(const char *function, PyObject *keyword, PyObject *value, const char *const *names,
                         PyObject **out)
{
    size_t place = 0;
    while (names[place] && PyUnicode_CompareWithASCIIString(keyword, names[place]) != 0) {
        place++;
    }
    if (!names[place] || out[place]) {
        PyErr_Format(PyExc_TypeError, "%s() got %s argument %R", function,
                     names[place] ? "multiple values for the" : "an unexpected keyword", keyword);
        return false;
    }
    out[place] = value;
    return true;
}

bool native_arguments(const char *function, PyObject *const *given, Py_ssize_t count, PyObject *keywords,
                      const char *const *names, size_t required, PyObject **out)
{
    Py_ssize_t most = 0;
    for (; names[most]; most++) {
        out[most] = most < count ? given[most] : NULL;
    }
    if (count > most) {
        PyErr_Format(PyExc_TypeError, "%s() takes at most %zd arguments, and was given %zd", function, most, count);
        return false;
    }
    for (Py_ssize_t i = 0; keywords && i < PyTuple_Size(keywords); i++) {
        if (!take_keyword(function, PyTuple_GetItem(keywords, i), given[count + i], names, out)) {
            return false;
        }
    }
    for (size_t i = 0; i < required; i++) {
        if (!out[i]) {
            PyErr_Format(PyExc_TypeError, "%s() needs the argument '%s'", function, names[i]);
            return false;
        }
    }
    return true;
}
