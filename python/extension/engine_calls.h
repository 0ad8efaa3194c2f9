/* The inside of muster._native.Engine, for the files that have its methods. */
#pragma once

#include "engine.h"

typedef struct {
    PyObject ob_base;
    muster_engine_t *engine; /* NULL once it is closed */
    PyObject *language;
    PyObject *log;
    muster_table_t *series; /* NULL unless it is being kept, */
    problem_t no_series;    /* and then why it has been given up, if it has */
    unsigned long user;     /* the thread that is within a call, or 0; the GIL guards it */
    arena_t arena;          /* lasts a call */
    problem_t problem;
} engine_t;

/* Raises if it is not. */
bool engine_is_open(const engine_t *self);

/* Begins a call, unless the engine is closed or in use. Each that succeeds needs its leave, which returns `result`. */
bool engine_enter(engine_t *self);
PyObject *engine_leave(engine_t *self, PyObject *result);

/* None, or else it raises the cause that `problem` stands for. */
PyObject *engine_verdict(engine_t *self, bool has_succeeded);
