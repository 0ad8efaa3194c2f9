/* muster.Body: what a world keeps of one agent. */
#pragma once

#include "native.h"

typedef struct {
    PyObject ob_base;
    PyObject *attributes; /* its __dict__, or NULL */
    PyObject *name;
    PyObject *role;
    PyObject *team;   /* None for none */
    PyObject *spaces; /* a list of those that hold it, or NULL */
    size_t slot;      /* its number as an occupant, which a later body gets once it is removed */
    int64_t serial;   /* how many bodies the world had made before it; also its hash */
    size_t agent;     /* its index in the cast, or NOBODY. The world sets it, and it is not saved. */
    bool is_removed;
} body_t;

extern PyTypeObject *body_type;

/* Makes `spaces` a list, if it is NULL. */
bool body_prepare_spaces(body_t *self);

/* Takes it out of all its spaces, and sets `is_removed`. */
void body_remove(body_t *self);

bool body_add(PyObject *module);
