#include "world_visit.h"

#include "failure.h"

bool visit_begin(visit_t *self, void *reporter, random_t *random)
{
    self->reporter = reporter;
    self->gil = PyGILState_Ensure();
    self->user_call = (user_call_t){random};
    return user_call_begin(&self->user_call);
}

bool visit_end(visit_t *self, PyObject *result, problem_t *problem)
{
    user_call_end(&self->user_call);
    bool is_done = result || failure_report(self->reporter, NULL, 0, problem);
    Py_XDECREF(result);
    PyGILState_Release(self->gil);
    return is_done;
}

void visit_end_call(visit_t *self, world_run_t *run, world_call_t *call, PyObject *result)
{
    run->call = NULL;
    if (!visit_end(self, result, &run->failure)) {
        run->has_failed = true;
        world_fail(call, "%s", run->failure.text);
    }
}

/* `first` is NULL, or a method of the run to call before the user's. */
static bool begin_call(visit_t *self, world_run_t *run, world_call_t *call, random_t *random, const char *first)
{
    if (run->has_failed) {
        world_fail(call, "%s", run->failure.text);
        return false;
    }
    bool may_run = visit_begin(self, run->model, random);
    if (may_run && first) {
        PyObject *result = PyObject_CallMethod((PyObject *)run, first, NULL);
        may_run = result != NULL;
        Py_XDECREF(result);
    }
    if (!may_run) {
        visit_end_call(self, run, call, NULL);
    }
    return may_run;
}

bool visit_begin_acting(visit_t *self, world_run_t *run, world_call_t *call)
{
    bool may_run = begin_call(self, run, call, &call->random, run->is_looked_at ? "check_looks" : NULL);
    run->has_changed = true;
    if (may_run) {
        run->tick = call->tick;
        run->call = call;
    }
    return may_run;
}

/* Within a tick a look comes before each action, and to compare the world that often would take too long. Those looks
 * are the same however the model is run. */
bool visit_begin_looking(visit_t *self, world_run_t *run, world_call_t *call, const char *method, const body_t *body)
{
    bool is_within_tick = run->has_changed && run->tick <= call->tick;
    self->random = (random_t){.key = random_key((int64_t)run->key, method, run->tick, body ? body->serial : 0)};
    return begin_call(self, run, call, &self->random, run->is_looked_at || is_within_tick ? NULL : "begin_looks");
}
