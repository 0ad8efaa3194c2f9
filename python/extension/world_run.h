/* The base of muster.model.run.Run: one run's world, as far as it deals with the broker. */
#pragma once

#include "body.h"
#include "model.h"

typedef struct {
    PyObject ob_base;
    model_t *model;
    PyObject *world;
    PyObject *sense; /* the world's method, or None */
    long long tick;

    const cast_t *cast; /* NULL during setup() */
    body_t **of_agent;  /* NULL where an agent has none */
    size_t capacity;
    world_call_t *call; /* NULL unless the world may send now */

    bool has_changed; /* since it was last settled */
    PyObject *saved;  /* bytes */
    value_t metrics;
    bool is_finished;
    arena_t arena; /* has the metrics */

    bool has_failed;
    problem_t failure; /* which waits here if it arose where the run could not be failed */
} world_run_t;

extern PyTypeObject *world_run_type;

/* Borrowed. NULL, without an exception, if the agent has none. */
static inline body_t *world_run_body(const world_run_t *self, size_t agent)
{
    return agent < self->capacity ? self->of_agent[agent] : NULL;
}

bool world_run_add(PyObject *module);
