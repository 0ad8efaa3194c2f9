/* The base of muster.Turn, with what nearly every turn uses. */
#pragma once

#include "runtime.h"

enum { TURN_NO_WAKE = -1 };

typedef struct {
    PyObject ob_base;
    muster_script_turn_t *given; /* NULL once it has ended */
    agent_t *agent;
    random_t stream;
    value_t stored; /* the memory as it came, without the agenda */
    int opened;     /* conversations */
    int64_t wake;   /* the tick that the agent has asked for */

    /* Each is NULL until it is needed. */
    PyObject *memory;
    PyObject *config;
    PyObject *cache;
    PyObject *random;
    PyObject *agenda; /* its timers, open requests and subscribers */
    PyObject *host;   /* of its conversations */
} turn_t;

/* Borrowed. */
PyObject *turn_memory(turn_t *self);

/* Any further use raises. */
void turn_end(turn_t *self);

bool turn_add(PyObject *module);
