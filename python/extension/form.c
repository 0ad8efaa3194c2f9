#include "form_node.h"

#include "values.h"

#include <math.h>

PyTypeObject *form_type;
static PyObject *no_arguments, *dict_name, *native_scalar;
static newfunc new_object;

static PyObject *read_node(const node_t *node, const value_t *value);
static bool write_node(const node_t *node, arena_t *arena, PyObject *object, int depth, value_t *out);

PyObject *form_new_record(const node_t *node)
{
    PyTypeObject *type = (PyTypeObject *)node->detail;
    return node->has_dict ? new_object(type, no_arguments, NULL) : PyType_GenericAlloc(type, 0);
}

static PyObject *read_record(const node_t *node, const value_t *value)
{
    PyObject *record = form_new_record(node);
    for (size_t i = 0; record && i < node->count; i++) {
        const node_t *field = &node->items[i];
        bool is_in_place = i < value->count && strcmp(value_key_at(value, i), field->key.text) == 0;
        const value_t *item = is_in_place ? value_at(value, i) : value_get(value, field->key.text);
        if (!form_set_field(field, record,
                            item                ? read_node(field, item)
                            : field->omits_none ? Py_NewRef(Py_None)
                                                : NULL)) {
            Py_CLEAR(record);
        }
    }
    return record;
}

static PyObject *read_items(const node_t *node, const value_t *value)
{
    bool is_list = node->kind == NODE_LIST;
    PyObject *items = is_list                       ? PyList_New(value->count)
                      : value->count == node->count ? PyTuple_New(value->count)
                                                    : NULL;
    for (uint32_t i = 0; items && i < value->count; i++) {
        PyObject *item = read_node(&node->items[is_list ? 0 : i], &value->items[i]);
        if (!item || (is_list ? PyList_SetItem : PyTuple_SetItem)(items, i, item) != 0) {
            Py_CLEAR(items);
        }
    }
    return items;
}

static PyObject *read_word(const node_t *node, const value_t *value)
{
    for (Py_ssize_t i = 0; i < Py_SIZE(node->detail); i++) {
        if (PyUnicode_CompareWithASCIIString(PyTuple_GetItem(node->detail, i), value->text) == 0) {
            return Py_NewRef(PyTuple_GetItem(node->detail, i));
        }
    }
    return NULL;
}

static PyObject *read_by(PyObject *function, const value_t *value)
{
    PyObject *plain = values_to_python(value);
    PyObject *object = plain ? PyObject_CallFunctionObjArgs(function, plain, NULL) : NULL;
    Py_XDECREF(plain);
    return object;
}

static PyObject *read_node(const node_t *node, const value_t *value)
{
    switch (node->kind) {
    case NODE_FLOAT:
        return value->kind == VALUE_REAL ? PyFloat_FromDouble(value->real) : NULL;
    case NODE_INT:
        return value->kind == VALUE_INT ? PyLong_FromLongLong(value->integer) : NULL;
    case NODE_BOOL:
    case NODE_TEXT:
        return value->kind == (node->kind == NODE_BOOL ? VALUE_BOOL : VALUE_STRING) ? values_to_python(value) : NULL;
    case NODE_WORD:
        return value->kind == VALUE_STRING ? read_word(node, value) : NULL;
    case NODE_OPTIONAL:
        return value->kind == VALUE_NIL ? Py_NewRef(Py_None) : read_node(node->items, value);
    case NODE_LIST:
    case NODE_TUPLE:
        return value->kind == VALUE_LIST ? read_items(node, value) : NULL;
    case NODE_RECORD:
        return value->kind == VALUE_MAP ? read_record(node, value) : NULL;
    case NODE_ANY:
        return values_to_python(value);
    default:
        return read_by(PyTuple_GetItem(node->detail, 0), value);
    }
}

PyObject *form_read(const form_t *self, const value_t *value)
{
    PyObject *object = read_node(self->root, value);
    if (object || (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception))) {
        return object;
    }
    PyErr_Clear();
    return read_by(self->slow_read, value);
}

PyObject *form_build(const form_t *self, PyObject *spare, PyObject **values)
{
    PyObject *record = spare ? spare : form_new_record(self->root);
    for (size_t i = 0; i < self->root->count; i++) {
        if (!form_set_field(&self->root->items[i], record, values[i])) {
            Py_CLEAR(record);
        }
    }
    return record;
}

bool form_is_record(const node_t *node, PyObject *object)
{
    bool is = (PyObject *)Py_TYPE(object) == node->detail;
    if (is && node->has_dict) {
        PyObject *attributes = PyObject_GetAttr(object, dict_name);
        is = attributes && PyDict_Size(attributes) == (Py_ssize_t)node->count;
        Py_XDECREF(attributes);
    }
    return is;
}

static bool write_record(const node_t *node, arena_t *arena, PyObject *record, int depth, value_t *out)
{
    if (!form_is_record(node, record)) {
        return false;
    }
    value_t *items = ARENA_NEW(arena, value_t, 2 * node->count);
    size_t count = 0;
    bool is_written = true;
    for (const node_t *field = node->items; is_written && field < node->items + node->count; field++) {
        PyObject *item = form_get_field(field, record);
        if (item != Py_None || !field->omits_none) {
            items[2 * count] = field->key;
            is_written = item && write_node(field, arena, item, depth + 1, &items[2 * count++ + 1]);
        }
        Py_XDECREF(item);
    }
    *out = value_map(items, count);
    return is_written;
}

static bool write_items(const node_t *node, arena_t *arena, PyObject *object, int depth, value_t *out)
{
    bool is_list = PyList_CheckExact(object);
    if (!(is_list || PyTuple_CheckExact(object)) ||
        (node->kind == NODE_TUPLE && Py_SIZE(object) != (Py_ssize_t)node->count)) {
        return false;
    }
    Py_ssize_t count = Py_SIZE(object);
    value_t *items = ARENA_NEW(arena, value_t, (size_t)count);
    *out = value_list(items, (size_t)count);
    bool is_written = true;
    for (Py_ssize_t i = 0; is_written && i < count; i++) {
        PyObject *item = Py_XNewRef(is_list ? PyList_GetItem(object, i) : PyTuple_GetItem(object, i));
        is_written =
            item && write_node(&node->items[node->kind == NODE_LIST ? 0 : i], arena, item, depth + 1, &items[i]);
        Py_XDECREF(item);
    }
    return is_written;
}

static bool write_scalar(const node_t *node, arena_t *arena, PyObject *object, value_t *out)
{
    if (node->kind == NODE_FLOAT && (PyFloat_Check(object) || PyLong_CheckExact(object))) {
        *out = value_real(PyFloat_AsDouble(object));
        return isfinite(out->real) && (out->real != -1 || !PyErr_Occurred());
    }
    bool fits = node->kind == NODE_INT    ? PyLong_CheckExact(object)
                : node->kind == NODE_BOOL ? PyBool_Check(object)
                                          : node->kind != NODE_FLOAT && PyUnicode_CheckExact(object);
    return fits && (node->kind != NODE_WORD || PySequence_Contains(node->detail, object) == 1) &&
           values_take(arena, object, 1, out);
}

/* A scalar of NumPy's. */
static bool write_stand_in(const node_t *node, arena_t *arena, PyObject *object, value_t *out)
{
    if (PyErr_Occurred() || (!native_scalar && !(native_scalar = native_import("muster.scalars", "native")))) {
        return false;
    }
    PyObject *scalar = PyObject_CallFunctionObjArgs(native_scalar, object, NULL);
    bool is_written = scalar && scalar != object && write_scalar(node, arena, scalar, out);
    Py_XDECREF(scalar);
    return is_written;
}

static bool write_node(const node_t *node, arena_t *arena, PyObject *object, int depth, value_t *out)
{
    switch (node->kind) {
    case NODE_OPTIONAL:
        *out = (value_t){0};
        return object == Py_None || write_node(node->items, arena, object, depth, out);
    case NODE_LIST:
    case NODE_TUPLE:
        return depth <= TYPE_MAX_DEPTH && write_items(node, arena, object, depth, out);
    case NODE_RECORD:
        return depth <= TYPE_MAX_DEPTH && write_record(node, arena, object, depth, out);
    case NODE_ANY:
        return values_take(arena, object, depth, out);
    case NODE_OTHER: {
        PyObject *plain = PyObject_CallFunction(PyTuple_GetItem(node->detail, 1), "Oi", object, depth - 1);
        bool is_written = plain && values_take(arena, plain, depth, out);
        Py_XDECREF(plain);
        return is_written;
    }
    default:
        return write_scalar(node, arena, object, out) || write_stand_in(node, arena, object, out);
    }
}

bool form_write(const form_t *self, arena_t *arena, PyObject *object, value_t *out)
{
    if (write_node(self->root, arena, object, 1, out)) {
        return true;
    }
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) {
        return false;
    }
    PyErr_Clear();
    PyObject *plain = PyObject_CallFunctionObjArgs(self->slow_write, object, NULL);
    bool is_written = plain && values_from_python(arena, plain, "the value", out);
    Py_XDECREF(plain);
    return is_written;
}

/* `slot` is a field's member descriptor, or None. */
static Py_ssize_t find_offset(PyObject *slot, const char *name)
{
    PyObject *owner = slot == Py_None ? NULL : PyObject_GetAttrString(slot, "__objclass__");
    const PyMemberDef *member = owner ? PyType_GetSlot((PyTypeObject *)owner, Py_tp_members) : NULL;
    Py_XDECREF(owner);
    while (member && member->name && strcmp(member->name, name) != 0) {
        member++;
    }
    return member && member->name && member->type == T_OBJECT_EX ? member->offset : 0;
}

/* From a Node of muster/forms.py. */
static bool compile(arena_t *arena, PyObject *written, node_t *out)
{
    int kind = 0, has_dict = 0, omits_none = 0;
    PyObject *items = NULL, *slot = NULL;
    const char *key = NULL;
    if (!PyArg_ParseTuple(written, "iOO!pUOsp", &kind, &out->detail, &PyTuple_Type, &items, &has_dict, &out->name,
                          &slot, &key, &omits_none)) {
        return false;
    }
    out->kind = (node_kind_t)kind;
    out->has_dict = has_dict;
    out->key = value_string(key);
    out->omits_none = omits_none;
    out->offset = find_offset(slot, PyUnicode_AsUTF8AndSize(out->name, NULL));
    out->is_numeric = kind != NODE_OTHER && kind != NODE_ANY && kind != NODE_TEXT && kind != NODE_OPTIONAL;
    out->count = (size_t)Py_SIZE(items);
    out->items = ARENA_NEW(arena, node_t, out->count);
    for (size_t i = 0; i < out->count; i++) {
        if (!compile(arena, PyTuple_GetItem(items, (Py_ssize_t)i), &out->items[i])) {
            return false;
        }
        out->is_numeric = out->is_numeric && out->items[i].is_numeric;
    }
    return true;
}

/* Form(node, slow_read, slow_write) */
static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    form_t *self = (form_t *)native_allocate(type);
    if (!self) {
        return NULL;
    }
    PyObject *written = NULL;
    node_t *root = ARENA_NEW(&self->arena, node_t, 1);
    self->root = root;
    self->parts = Py_NewRef(arguments);
    if (!PyArg_ParseTuple(arguments, "O!OO", &PyTuple_Type, &written, &self->slow_read, &self->slow_write) ||
        !compile(&self->arena, written, root)) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static PyObject *read_plain(form_t *self, PyObject *plain)
{
    arena_t arena = {0};
    value_t value;
    PyObject *object = values_from_python(&arena, plain, "the value", &value) ? form_read(self, &value) : NULL;
    arena_release(&arena);
    return object;
}

static PyObject *write_plain(form_t *self, PyObject *object)
{
    arena_t arena = {0};
    value_t value;
    PyObject *plain = form_write(self, &arena, object, &value) ? values_to_python(&value) : NULL;
    arena_release(&arena);
    return plain;
}

static int traverse(form_t *self, visitproc visit, void *arg)
{
    Py_VISIT(self->parts);
    return 0;
}

static void destroy(form_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->parts);
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool form_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"read", NATIVE_METHOD(read_plain), METH_O}, {"write", NATIVE_METHOD(write_plain), METH_O}, {0}};
    static PyType_Slot slots[] = {
        {Py_tp_new, create}, {Py_tp_methods, methods}, {Py_tp_traverse, traverse}, {Py_tp_dealloc, destroy}, {0}};
    static PyType_Spec spec = {"muster._native.Form", sizeof(form_t), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
                               slots};
    new_object = (newfunc)PyType_GetSlot(&PyBaseObject_Type, Py_tp_new);
    return (no_arguments = PyTuple_New(0)) && (dict_name = PyUnicode_InternFromString("__dict__")) &&
           (form_type = native_add_type(module, &spec));
}
