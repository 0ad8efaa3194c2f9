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
    uint64_t key; /* follows from the seed alone */

    PyObject *learning; /* has the methods that world_learning.c calls */
    PyObject *spaces;   /* a dict: the sizes of each role that can be learnt */
    bool is_looked_at;  /* the learning interface has looked since the world was last compared */

    const cast_t *cast; /* NULL during setup() */
    body_t **of_agent;  /* NULL where no agent has had one */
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

/* Borrowed. It may have been removed, and is kept until another body gets its agent's index. */
static inline body_t *world_run_last_body(const world_run_t *self, size_t agent)
{
    return agent < self->capacity ? self->of_agent[agent] : NULL;
}

/* Borrowed. NULL, without an exception, if the agent has none. */
static inline body_t *world_run_body(const world_run_t *self, size_t agent)
{
    body_t *body = world_run_last_body(self, agent);
    return body && !body->is_removed ? body : NULL;
}

bool world_run_add(PyObject *module);
