/* What all files of the extension `muster._native` share. A function that returns NULL or false has set a Python
 * exception, unless it says otherwise. */
#pragma once

#include <Python.h>
#include <muster/alloc.h>
#include <muster/language.h>
#include <structmember.h>

/* Raises muster.MusterError. Both return NULL. */
PyObject *native_raise(const problem_t *problem);
PyObject *native_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A new reference to a name in a module, such as ("muster.errors", "MusterError"). */
PyObject *native_import(const char *module, const char *name);

/* Makes a type, and adds it to the module. */
PyTypeObject *native_add_type(PyObject *module, PyType_Spec *spec);

/* A zeroed instance of a type, and the end of its tp_dealloc. */
PyObject *native_allocate(PyTypeObject *type);
void native_free(PyObject *self);

/* For a PyMethodDef whose function has another signature than PyCFunction's. */
#define NATIVE_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* Sorts the arguments of a METH_FASTCALL | METH_KEYWORDS call into `out`, in the order of `names`, which NULL ends. The
 * first `required` must be given, and the others become NULL if they are not. The references are borrowed. */
bool native_arguments(const char *function, PyObject *const *given, Py_ssize_t count, PyObject *keywords,
                      const char *const *names, size_t required, PyObject **out);

/* A tuple that takes both references, either of which may be NULL after a failure. */
static inline PyObject *native_pair(PyObject *first, PyObject *second)
{
    PyObject *pair = first && second ? PyTuple_Pack(2, first, second) : NULL;
    Py_XDECREF(first);
    Py_XDECREF(second);
    return pair;
}

static inline void native_replace(PyObject **place, PyObject *taken)
{
    PyObject *old = *place;
    *place = taken;
    Py_XDECREF(old);
}
