#include "values.h"

#include <math.h>

static PyObject *list_to_python(const value_t *value)
{
    PyObject *list = PyList_New(value->count);
    for (uint32_t i = 0; list && i < value->count; i++) {
        PyObject *item = values_to_python(&value->items[i]);
        if (!item || PyList_SetItem(list, i, item) != 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *map_to_python(const value_t *value)
{
    PyObject *map = PyDict_New();
    for (size_t i = 0; map && i < value->count; i++) {
        PyObject *key = values_to_python(&value->items[2 * i]);
        PyObject *item = key ? values_to_python(value_at(value, i)) : NULL;
        if (!item || PyDict_SetItem(map, key, item) != 0) {
            Py_CLEAR(map);
        }
        Py_XDECREF(key);
        Py_XDECREF(item);
    }
    return map;
}

PyObject *values_to_python(const value_t *value)
{
    switch (value->kind) {
    case VALUE_BOOL:
        return Py_NewRef(value->boolean ? Py_True : Py_False);
    case VALUE_INT:
        return PyLong_FromLongLong(value->integer);
    case VALUE_REAL:
        return PyFloat_FromDouble(value->real);
    case VALUE_STRING:
        return PyUnicode_DecodeUTF8(value->text, value->count, "replace");
    case VALUE_BYTES:
        return PyBytes_FromStringAndSize(value->text, value->count);
    case VALUE_LIST:
        return list_to_python(value);
    case VALUE_MAP:
        return map_to_python(value);
    default:
        Py_RETURN_NONE;
    }
}

static bool take_text(arena_t *arena, PyObject *object, value_t *out)
{
    Py_ssize_t size = 0;
    const char *text = PyUnicode_CheckExact(object) ? PyUnicode_AsUTF8AndSize(object, &size) : NULL;
    if (!text || size > INT32_MAX || memchr(text, 0, (size_t)size)) {
        PyErr_Clear();
        return false;
    }
    *out = (value_t){VALUE_STRING, (uint32_t)size, .text = arena_copy(arena, text, (size_t)size)};
    return true;
}

static bool take_items(arena_t *arena, PyObject *object, int depth, value_t *out)
{
    bool is_list = PyList_CheckExact(object);
    Py_ssize_t count = Py_SIZE(object);
    value_t *items = ARENA_NEW(arena, value_t, (size_t)count);
    *out = value_list(items, (size_t)count);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!values_take(arena, is_list ? PyList_GetItem(object, i) : PyTuple_GetItem(object, i), depth + 1,
                         &items[i])) {
            return false;
        }
    }
    return true;
}

static bool take_entries(arena_t *arena, PyObject *object, int depth, value_t *out)
{
    size_t count = (size_t)PyDict_Size(object);
    value_t *items = ARENA_NEW(arena, value_t, 2 * count);
    *out = value_map(items, count);
    PyObject *key = NULL;
    PyObject *item = NULL;
    for (Py_ssize_t place = 0; PyDict_Next(object, &place, &key, &item); items += 2) {
        if (!take_text(arena, key, &items[0]) || !values_take(arena, item, depth + 1, &items[1])) {
            return false;
        }
    }
    return true;
}

bool values_take(arena_t *arena, PyObject *object, int depth, value_t *out)
{
    int overflow = 0;
    if (PyLong_CheckExact(object)) {
        *out = value_int(PyLong_AsLongLongAndOverflow(object, &overflow));
        return !overflow;
    }
    if (PyFloat_CheckExact(object)) {
        *out = value_real(PyFloat_AsDouble(object));
        return isfinite(out->real);
    }
    if (object == Py_None || PyBool_Check(object)) {
        *out = object == Py_None ? (value_t){0} : value_bool(object == Py_True);
        return true;
    }
    if (PyBytes_CheckExact(object)) {
        size_t size = (size_t)PyBytes_Size(object);
        *out = value_bytes((bytes_t){arena_copy(arena, PyBytes_AsString(object), size), size});
        return size <= INT32_MAX;
    }
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object)) {
        return depth <= TYPE_MAX_DEPTH && take_items(arena, object, depth, out);
    }
    return PyDict_CheckExact(object) ? depth <= TYPE_MAX_DEPTH && take_entries(arena, object, depth, out)
                                     : take_text(arena, object, out);
}

bool values_from_python(arena_t *arena, PyObject *object, const char *root, value_t *out)
{
    if (values_take(arena, object, 1, out)) {
        return true;
    }
    PyObject *convert = native_import("muster.plain", "to_plain");
    PyObject *plain = convert ? PyObject_CallFunction(convert, "Os", object, root) : NULL;
    bool is_taken = plain && (values_take(arena, plain, 0, out) || native_fail("%s is too large", root));
    Py_XDECREF(convert);
    Py_XDECREF(plain);
    return is_taken;
}
