/* One visit from the engine to a world's Python code. */
#pragma once

#include "user_call.h"
#include "world_run.h"

typedef struct {
    PyObject *reporter; /* takes an exception */
    PyGILState_STATE gil;
    user_call_t user_call;
    random_t random; /* of a look */
} visit_t;

/* Every begin needs its end, also when it is false. The end takes `result`, which is NULL after an exception. */
bool visit_begin(visit_t *self, void *reporter, random_t *random);
bool visit_end(visit_t *self, PyObject *result, problem_t *problem);

/* The same for a call in which the world may act. After a failure no such call reaches Python, and needs no end. */
bool visit_begin_acting(visit_t *self, world_run_t *run, world_call_t *call);

/* And for one of the learning interface that only looks. A batch makes more of these than a deployment, so their draws
 * depend only on the tick, the method and the body, which may be NULL. The next call that acts fails if the world has
 * been changed. */
bool visit_begin_looking(visit_t *self, world_run_t *run, world_call_t *call, const char *method, const body_t *body);

/* Ends either of those two. */
void visit_end_call(visit_t *self, world_run_t *run, world_call_t *call, PyObject *result);
