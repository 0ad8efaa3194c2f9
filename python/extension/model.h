/* The base of muster.model.Model: the table of a world that is written in Python. */
#pragma once

#include "mail.h"
#include "world_learning.h"

typedef struct {
    PyObject ob_base;
    world_t table;
    world_learning_t learning;
    PyObject *parts; /* owns the mail, and the vocabulary */
    mail_t *mail;
    arena_t arena;
} model_t;

extern PyTypeObject *model_type;

bool model_add(PyObject *module);
