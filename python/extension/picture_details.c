/* A body's attributes as an entity's details. */
#include "picture_parts.h"

#include <inttypes.h>
#include <math.h>

/* An attribute with more values in all, or with deeper lists, is left out. */
enum { MAX_VALUES = 256, MAX_DEPTH = 6 };

/* The functions that begin with `take` return false, without an exception, for what is left out. */
typedef struct {
    const details_t *details;
    arena_t *arena;
    Py_ssize_t room;
} taker_t;

static bool take(taker_t *self, PyObject *object, int depth, value_t *out);

const char *details_text(arena_t *arena, PyObject *object)
{
    Py_ssize_t size = 0;
    const char *text = PyUnicode_Check(object) ? PyUnicode_AsUTF8AndSize(object, &size) : NULL;
    if (!text || size > INT32_MAX || memchr(text, 0, (size_t)size)) {
        PyErr_Clear();
        return NULL;
    }
    return arena_copy(arena, text, (size_t)size);
}

static bool take_text(taker_t *self, PyObject *object, value_t *out)
{
    const char *text = details_text(self->arena, object);
    *out = text ? value_string(text) : (value_t){0};
    return text != NULL;
}

/* Takes over the reference, which may be NULL. Taking an enum or an array can run the user's code, so no item is merely
 * borrowed. */
static bool take_owned(taker_t *self, PyObject *object, int depth, value_t *out)
{
    if (!object) {
        PyErr_Clear();
        return false;
    }
    bool is_taken = take(self, object, depth, out);
    Py_DECREF(object);
    return is_taken;
}

static bool take_items(taker_t *self, PyObject *object, int depth, value_t *out)
{
    PyObject *(*item_at)(PyObject *, Py_ssize_t) = PyList_Check(object) ? PyList_GetItem : PyTuple_GetItem;
    Py_ssize_t count = Py_SIZE(object);
    if ((self->room -= count) < 0) {
        return false;
    }
    value_t *items = ARENA_NEW(self->arena, value_t, (size_t)count);
    *out = value_list(items, (size_t)count);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!take_owned(self, Py_XNewRef(item_at(object, i)), depth + 1, &items[i])) {
            return false;
        }
    }
    return true;
}

/* A whole number is written out, since a map's keys are text. */
static bool take_key(taker_t *self, PyObject *key, int depth, const value_t *earlier, value_t *out)
{
    if (!take_owned(self, Py_NewRef(key), depth, out)) {
        return false;
    }
    if (out->kind == VALUE_INT) {
        *out = value_string(arena_format(self->arena, "%" PRId64, out->integer));
    }
    return out->kind == VALUE_STRING && !value_get(earlier, out->text);
}

static bool take_entries(taker_t *self, PyObject *object, int depth, value_t *out)
{
    Py_ssize_t count = PyDict_Size(object);
    if ((self->room -= count) < 0) {
        return false;
    }
    value_t *items = ARENA_NEW(self->arena, value_t, 2 * (size_t)count);
    *out = value_map(items, 0);
    PyObject *key = NULL, *item = NULL;
    for (Py_ssize_t place = 0; out->count < count && PyDict_Next(object, &place, &key, &item); items += 2) {
        Py_INCREF(item);
        bool is_taken = take_key(self, key, depth + 1, out, &items[0]) && take(self, item, depth + 1, &items[1]);
        Py_DECREF(item);
        if (!is_taken) {
            return false;
        }
        out->count++;
    }
    return true;
}

static bool is_a(PyObject *object, PyObject *type)
{
    return type && PyType_Check(type) && PyObject_TypeCheck(object, (PyTypeObject *)type);
}

static bool take_array(taker_t *self, PyObject *object, int depth, value_t *out)
{
    value_t size;
    return take_owned(self, PyObject_GetAttrString(object, "size"), depth + 1, &size) && size.kind == VALUE_INT &&
           size.integer <= self->room && take_owned(self, PyObject_CallMethod(object, "tolist", NULL), depth + 1, out);
}

static bool take(taker_t *self, PyObject *object, int depth, value_t *out)
{
    if (object == Py_None || PyBool_Check(object)) {
        *out = object == Py_None ? (value_t){0} : value_bool(object == Py_True);
        return true;
    }
    if (PyFloat_CheckExact(object) || (!PyLong_CheckExact(object) && PyFloat_Check(object))) {
        double real = PyFloat_AsDouble(object);
        *out = isfinite(real) ? value_real(real) : (value_t){0};
        return true;
    }
    if (PyLong_Check(object)) {
        int overflow = 0;
        *out = value_int(PyLong_AsLongLongAndOverflow(object, &overflow));
        return !overflow;
    }
    if (PyUnicode_Check(object) || Py_IS_TYPE(object, body_type)) {
        return take_text(self, PyUnicode_Check(object) ? object : ((body_t *)object)->name, out);
    }
    if (depth >= MAX_DEPTH) {
        return false;
    }
    if (PyList_Check(object) || PyTuple_Check(object)) {
        return take_items(self, object, depth, out);
    }
    if (PyDict_Check(object)) {
        return take_entries(self, object, depth, out);
    }
    if (is_a(object, self->details->enumeration)) {
        return take_owned(self, PyObject_GetAttrString(object, "_value_"), depth + 1, out);
    }
    return (is_a(object, self->details->scalar) || is_a(object, self->details->array)) &&
           take_array(self, object, depth, out);
}

value_t details_of_body(const details_t *self, body_t *body)
{
    PyObject *attributes = Py_XNewRef(body->attributes);
    size_t most = attributes ? (size_t)PyDict_Size(attributes) : 0, count = 0;
    value_t *items = ARENA_NEW(self->arena, value_t, 2 * most);
    PyObject *key = NULL, *item = NULL;
    for (Py_ssize_t place = 0; count < most && PyDict_Next(attributes, &place, &key, &item);) {
        taker_t taker = {self, self->arena, MAX_VALUES};
        count +=
            take_text(&taker, key, &items[2 * count]) && take_owned(&taker, Py_NewRef(item), 0, &items[2 * count + 1]);
    }
    Py_XDECREF(attributes);
    return value_map(items, count);
}

static bool is_number(const value_t *value)
{
    return value->kind == VALUE_INT || value->kind == VALUE_REAL;
}

static double number_of(const value_t *value)
{
    return value->kind == VALUE_INT ? (double)value->integer : value->real;
}

void details_find_heading(entity_t *entity)
{
    static const char *const names[] = {"heading", "direction", "velocity"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const value_t *pair = value_get(&entity->details, names[i]);
        if (pair && pair->kind == VALUE_LIST && pair->count == 2 && is_number(pair->items) &&
            is_number(pair->items + 1)) {
            entity->heading = (vec3_t){number_of(pair->items), number_of(pair->items + 1), 0};
            entity->has_heading = entity->heading.x != 0 || entity->heading.y != 0;
            return;
        }
    }
}

bool details_open(details_t *self, arena_t *arena)
{
    *self = (details_t){.arena = arena};
    PyObject *numpy = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy");
    self->scalar = numpy ? PyObject_GetAttrString(numpy, "generic") : NULL;
    self->array = self->scalar ? PyObject_GetAttrString(numpy, "ndarray") : NULL;
    PyErr_Clear(); /* another thread may be importing it */
    self->enumeration = native_import("enum", "Enum");
    return self->enumeration != NULL;
}

void details_close(details_t *self)
{
    Py_CLEAR(self->enumeration);
    Py_CLEAR(self->scalar);
    Py_CLEAR(self->array);
}
