/* The parts of a form, for form.c and form_struct.c. Their readers and writers give up by returning NULL or false, with
 * an exception or without. */
#pragma once

#include "form.h"

/* In the order of Kind, in muster/forms.py. */
typedef enum {
    NODE_OTHER,
    NODE_ANY,
    NODE_BOOL,
    NODE_INT,
    NODE_FLOAT,
    NODE_TEXT,
    NODE_WORD,
    NODE_OPTIONAL,
    NODE_LIST,
    NODE_TUPLE,
    NODE_RECORD,
} node_kind_t;

typedef struct form_node {
    node_kind_t kind;
    PyObject *detail; /* a converter, the words, or a record's class */
    struct form_node *items;
    size_t count;
    bool has_dict;   /* a record whose instances may have stray attributes */
    bool is_numeric; /* it holds only numbers and words, however nested, and none is optional */

    /* As a field of a record: */
    PyObject *name;
    Py_ssize_t offset; /* of its slot in an instance, or 0 */
    value_t key;
    bool omits_none;
} node_t;

/* An instance of a record's class, with no field set. */
PyObject *form_new_record(const node_t *node);

/* Whether it is of exactly the record's class, with no attributes but its fields. */
bool form_is_record(const node_t *node, PyObject *object);

/* Takes `item`, which may be NULL. The class may be frozen. */
static inline bool form_set_field(const node_t *field, PyObject *record, PyObject *item)
{
    if (item && record && field->offset) {
        native_replace((PyObject **)((char *)record + field->offset), item);
        return true;
    }
    bool is_set = item && record && PyObject_GenericSetAttr(record, field->name, item) == 0;
    Py_XDECREF(item);
    return is_set;
}

static inline PyObject *form_get_field(const node_t *field, PyObject *record)
{
    return field->offset ? Py_XNewRef(*(PyObject **)((char *)record + field->offset))
                         : PyObject_GetAttr(record, field->name);
}
