#include "world_learning.h"

#include "world_visit.h"

static bool spaces(world_const_self_t *self, const char *role, learner_spaces_t *out)
{
    const world_run_t *run = self;
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *sizes = run->spaces ? PyDict_GetItemString(run->spaces, role) : NULL;
    bool is_found =
        sizes && PyArg_ParseTuple(sizes, "nfnn", &out->observation_size, &out->bound, &out->choices, &out->action_size);
    PyGILState_Release(gil);
    return is_found;
}

/* The method gives bytes. It has checked that they are as many as the declared spaces say, which `out` holds. */
static void look(world_const_self_t *self, world_call_t *call, const char *method, const body_t *body, void *out)
{
    world_run_t *run = (world_run_t *)self;
    visit_t visit;
    if (!visit_begin_looking(&visit, run, call, method, body)) {
        return;
    }
    PyObject *bytes = PyObject_CallMethod(run->learning, method, body ? "(O)" : NULL, body);
    const char *data = bytes ? PyBytes_AsString(bytes) : NULL;
    if (data) {
        memcpy(out, data, (size_t)Py_SIZE(bytes));
    } else {
        Py_CLEAR(bytes);
    }
    visit_end_call(&visit, run, call, bytes);
}

static void look_at(world_const_self_t *self, world_call_t *call, const char *method, size_t agent, void *out)
{
    const body_t *body = world_run_last_body(self, agent);
    if (body) {
        look(self, call, method, body, out);
    }
}

static void observe(world_const_self_t *self, world_call_t *call, size_t agent, float *out)
{
    look_at(self, call, "observe", agent, out);
}

static void mask(world_const_self_t *self, world_call_t *call, size_t agent, bool *allowed)
{
    look_at(self, call, "mask", agent, allowed);
}

static double reward(world_const_self_t *self, world_call_t *call, size_t agent)
{
    double number = 0;
    look_at(self, call, "reward", agent, &number);
    return number;
}

static double score(world_const_self_t *self, world_call_t *call, size_t agent)
{
    double number = 0;
    look_at(self, call, "score", agent, &number);
    return number;
}

static learner_status_t status(world_const_self_t *self, world_call_t *call, size_t agent)
{
    uint8_t found = LEARNER_ACTS;
    look_at(self, call, "status", agent, &found);
    return (learner_status_t)found;
}

static void state(world_const_self_t *self, world_call_t *call, float *out)
{
    look(self, call, "state", NULL, out);
}

/* An exception waits for the caller, as one in draw() does. */
static size_t state_size(world_const_self_t *self)
{
    const world_run_t *run = self;
    visit_t visit;
    PyObject *found = visit_begin(&visit, run->model, &(random_t){.key = run->key})
                          ? PyObject_CallMethod(run->learning, "state_size", NULL)
                          : NULL;
    size_t size = found ? PyLong_AsSize_t(found) : 0;
    visit_end(&visit, found, &(problem_t){{0}});
    return size;
}

static void act(world_self_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    world_run_t *run = self;
    body_t *body = world_run_body(run, agent);
    const char *role = body ? run->cast->actors[agent].entry->role : NULL;
    learner_spaces_t own;
    visit_t visit;
    if (body && spaces(run, role, &own) && visit_begin_acting(&visit, run, call)) {
        visit_end_call(&visit, run, call,
                       PyObject_CallMethod(run->learning, "act", "Ony#", body, (Py_ssize_t)move.choice, move.values,
                                           (Py_ssize_t)(own.action_size * sizeof *move.values)));
    }
}

static bool has(PyObject *methods, const char *name)
{
    PyObject *key = PyUnicode_FromString(name);
    bool is_there = key && PySet_Contains(methods, key) == 1;
    Py_XDECREF(key);
    return is_there;
}

world_learning_t world_learning_for(PyObject *methods)
{
    return (world_learning_t){.spaces = spaces,
                              .observe = observe,
                              .mask = has(methods, "mask") ? mask : NULL,
                              .act = act,
                              .reward = has(methods, "reward") ? reward : NULL,
                              .score = has(methods, "score") ? score : NULL,
                              .status = has(methods, "waits") || has(methods, "is_out") ? status : NULL,
                              .state_size = state_size,
                              .state = has(methods, "state") ? state : NULL};
}
