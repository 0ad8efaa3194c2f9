#include "form_node.h"

#include <math.h>

typedef struct {
    char *items;
    size_t count;
} list_t;

static const type_t axis_type = {.kind = TYPE_REAL, .size = sizeof(double), .min = -HUGE_VAL, .max = HUGE_VAL};

static PyObject *read_node(const node_t *node, const type_t *type, const void *data);
static bool write_node(const node_t *node, const type_t *type, arena_t *arena, PyObject *object, void *out);

static size_t count_axes(const type_t *type)
{
    return type->kind == TYPE_VEC2 ? 2 : type->kind == TYPE_VEC3 ? 3 : 0;
}

static bool is_same_field(const node_t *node, const field_t *field)
{
    return !field->optional && strcmp(node->key.text, field->key.text) == 0;
}

static PyObject *read_record(const node_t *node, const type_t *type, const char *data)
{
    PyObject *record = type->kind == TYPE_RECORD && type->count == node->count ? form_new_record(node) : NULL;
    for (size_t i = 0; record && i < node->count; i++) {
        const field_t *field = &type->fields[i];
        if (!is_same_field(&node->items[i], field) ||
            !form_set_field(&node->items[i], record, read_node(&node->items[i], field->type, data + field->offset))) {
            Py_CLEAR(record);
        }
    }
    return record;
}

static PyObject *read_items(const node_t *node, const type_t *type, list_t all)
{
    bool is_list = node->kind == NODE_LIST;
    PyObject *items = is_list                    ? PyList_New((Py_ssize_t)all.count)
                      : all.count == node->count ? PyTuple_New((Py_ssize_t)all.count)
                                                 : NULL;
    for (size_t i = 0; items && i < all.count; i++) {
        PyObject *item = read_node(&node->items[is_list ? 0 : i], type, all.items + i * type->size);
        if (!item || (is_list ? PyList_SetItem : PyTuple_SetItem)(items, (Py_ssize_t)i, item) != 0) {
            Py_CLEAR(items);
        }
    }
    return items;
}

static bool is_point(const node_t *node, const type_t *type)
{
    return type->kind == TYPE_VEC2 && node->kind == NODE_TUPLE && node->count == 2 &&
           node->items[0].kind == NODE_FLOAT && node->items[1].kind == NODE_FLOAT;
}

static PyObject *read_word(const node_t *node, const type_t *type, size_t number)
{
    PyObject *word = number < type->count && number < (size_t)Py_SIZE(node->detail)
                         ? PyTuple_GetItem(node->detail, (Py_ssize_t)number)
                         : NULL;
    return word && PyUnicode_CompareWithASCIIString(word, type->words[number]) == 0 ? Py_NewRef(word) : NULL;
}

static inline PyObject *read_node(const node_t *node, const type_t *type, const void *data)
{
    switch (node->kind) {
    case NODE_FLOAT:
        return type->kind == TYPE_REAL ? PyFloat_FromDouble(*(const double *)data) : NULL;
    case NODE_INT:
        return type->kind == TYPE_INT ? PyLong_FromLongLong(*(const int64_t *)data) : NULL;
    case NODE_BOOL:
        return type->kind == TYPE_BOOL ? PyBool_FromLong(*(const bool *)data) : NULL;
    case NODE_WORD:
        return type->kind == TYPE_ENUM ? read_word(node, type, (size_t) * (const int *)data) : NULL;
    case NODE_RECORD:
        return read_record(node, type, data);
    default:
        if (is_point(node, type)) {
            return native_pair(PyFloat_FromDouble(((const vec2_t *)data)->x),
                               PyFloat_FromDouble(((const vec2_t *)data)->y));
        }
        return type->kind == TYPE_LIST ? read_items(node, type->item, *(const list_t *)data)
               : count_axes(type)      ? read_items(node, &axis_type, (list_t){(char *)data, count_axes(type)})
                                       : NULL;
    }
}

PyObject *form_read_struct(const form_t *self, content_t content)
{
    PyObject *object =
        self->root->is_numeric && content.data ? read_node(self->root, content.type, content.data) : NULL;
    if (!object) {
        PyErr_Clear();
    }
    return object;
}

static bool is_in_range(const type_t *type, double number)
{
    return number >= type->min && number <= type->max;
}

static bool write_record(const node_t *node, const type_t *type, arena_t *arena, PyObject *record, char *out)
{
    bool is_written = type->kind == TYPE_RECORD && type->count == node->count && form_is_record(node, record);
    for (size_t i = 0; is_written && i < node->count; i++) {
        const field_t *field = &type->fields[i];
        PyObject *item = is_same_field(&node->items[i], field) ? form_get_field(&node->items[i], record) : NULL;
        is_written = item && write_node(&node->items[i], field->type, arena, item, out + field->offset);
        Py_XDECREF(item);
    }
    return is_written;
}

static bool write_items(const node_t *node, const type_t *type, arena_t *arena, PyObject *object, void *out)
{
    bool is_list = PyList_CheckExact(object);
    if (!is_list && !PyTuple_CheckExact(object)) {
        return false;
    }
    list_t all = {out, (size_t)Py_SIZE(object)};
    const type_t *each = type->kind == TYPE_LIST ? type->item : &axis_type;
    bool is_written = (node->kind == NODE_LIST || all.count == node->count) &&
                      (type->kind == TYPE_LIST ? is_in_range(type, (double)all.count)
                                               : all.count > 0 && all.count == count_axes(type));
    if (is_written && type->kind == TYPE_LIST) {
        all.items = arena_array(arena, all.count, each->size);
        *(list_t *)out = all;
    }
    for (size_t i = 0; is_written && i < all.count; i++) {
        PyObject *item = Py_XNewRef((is_list ? PyList_GetItem : PyTuple_GetItem)(object, (Py_ssize_t)i));
        is_written = item && write_node(&node->items[node->kind == NODE_LIST ? 0 : i], each, arena, item,
                                        all.items + i * each->size);
        Py_XDECREF(item);
    }
    return is_written;
}

static bool write_point(PyObject *pair, vec2_t *out)
{
    PyObject *x = PyTuple_GetItem(pair, 0), *y = PyTuple_GetItem(pair, 1);
    *out = PyFloat_CheckExact(x) && PyFloat_CheckExact(y) ? (vec2_t){PyFloat_AsDouble(x), PyFloat_AsDouble(y)}
                                                          : (vec2_t){NAN, NAN};
    return isfinite(out->x) && isfinite(out->y);
}

static bool write_word(const type_t *type, PyObject *object, int *out)
{
    for (size_t i = 0; type->kind == TYPE_ENUM && PyUnicode_CheckExact(object) && i < type->count; i++) {
        if (PyUnicode_CompareWithASCIIString(object, type->words[i]) == 0) {
            *out = (int)i;
            return true;
        }
    }
    return false;
}

static inline bool write_node(const node_t *node, const type_t *type, arena_t *arena, PyObject *object, void *out)
{
    int overflow = 0;
    switch (node->kind) {
    case NODE_FLOAT:
        if (type->kind != TYPE_REAL || !PyFloat_CheckExact(object)) {
            return false;
        }
        *(double *)out = PyFloat_AsDouble(object);
        return isfinite(*(double *)out) && is_in_range(type, *(double *)out);
    case NODE_INT:
        if (type->kind != TYPE_INT || !PyLong_CheckExact(object)) {
            return false;
        }
        *(int64_t *)out = PyLong_AsLongLongAndOverflow(object, &overflow);
        return !overflow && is_in_range(type, (double)*(int64_t *)out);
    case NODE_BOOL:
        if (type->kind != TYPE_BOOL || !PyBool_Check(object)) {
            return false;
        }
        *(bool *)out = object == Py_True;
        return true;
    case NODE_WORD:
        return write_word(type, object, out) && PySequence_Contains(node->detail, object) == 1;
    case NODE_RECORD:
        return write_record(node, type, arena, object, out);
    default:
        return is_point(node, type) && PyTuple_CheckExact(object) && Py_SIZE(object) == 2
                   ? write_point(object, out)
                   : write_items(node, type, arena, object, out);
    }
}

const void *form_write_struct(const form_t *self, arena_t *arena, PyObject *object, const type_t *type)
{
    void *data = self->root->is_numeric ? arena_array(arena, 1, type->size ? type->size : 1) : NULL;
    if (data && !write_node(self->root, type, arena, object, data)) {
        PyErr_Clear();
        return NULL;
    }
    return data;
}
