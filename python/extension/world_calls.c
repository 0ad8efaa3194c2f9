#include "world_calls.h"

#include "picture.h"
#include "values.h"
#include "world_visit.h"

#include <math.h>

#define KEY(word) .key = {.kind = VALUE_STRING, .count = sizeof(word) - 1, .text = (word)}

static const type_t bytes_type = {.kind = TYPE_BYTES, .size = sizeof(bytes_t), .min = -HUGE_VAL, .max = HUGE_VAL};
static const type_t state_type = {.kind = TYPE_RECORD,
                                  .name = "model-state",
                                  .size = sizeof(bytes_t),
                                  .fields = (const field_t[]){{KEY("attributes"), .type = &bytes_type}},
                                  .count = 1};
static const type_t metrics_type = {.kind = TYPE_ANY, .size = sizeof(value_t)};

static PyObject *settings_of(const world_setup_t *setup)
{
    return values_to_python(value_get(&setup->source, "settings"));
}

static void destroy(void *run)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    ((world_run_t *)run)->cast = NULL;
    Py_DECREF((PyObject *)run);
    PyGILState_Release(gil);
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    PyObject *model = (PyObject *)((char *)setup->world - offsetof(model_t, table));
    unsigned long long key = random->key;
    visit_t visit;
    PyObject *run = visit_begin(&visit, model, random)
                        ? PyObject_CallMethod(model, "new_run", "NK", settings_of(setup), key)
                        : NULL;
    if (run) {
        ((world_run_t *)run)->cast = setup->cast;
        ((world_run_t *)run)->key = key;
    }
    return visit_end(&visit, Py_XNewRef(run), problem) ? run : NULL;
}

static void *populate(const world_setup_t *setup, random_t *random, arena_t *arena, value_t *entries,
                      problem_t *problem)
{
    world_run_t *run = create(setup, random, problem);
    if (!run) {
        return NULL;
    }
    long long most = value_nearest(&setup->source, "limits.agents")->integer;
    visit_t visit;
    PyObject *wanted =
        visit_begin(&visit, run->model, random) ? PyObject_CallMethod((PyObject *)run, "populate", "L", most) : NULL;
    if (wanted && !values_from_python(arena, wanted, "entries", entries)) {
        Py_CLEAR(wanted);
    }
    if (!visit_end(&visit, wanted, problem)) {
        destroy(run);
        return NULL;
    }
    return run;
}

static bool admit(void *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    world_run_t *run = self;
    run->cast = setup->cast;
    run->has_changed = true;
    visit_t visit;
    bool may_run = visit_begin(&visit, run->model, random);
    return visit_end(&visit, may_run ? PyObject_CallMethod(self, "admit", "n", (Py_ssize_t)first) : NULL, problem);
}

static bool configure(void *self, const world_setup_t *setup, problem_t *problem)
{
    visit_t visit;
    bool may_run = visit_begin(&visit, ((world_run_t *)self)->model, NULL);
    return visit_end(&visit, may_run ? PyObject_CallMethod(self, "configure", "(N)", settings_of(setup)) : NULL,
                     problem);
}

static bool load(void *self, const void *state, problem_t *problem)
{
    const bytes_t *saved = state;
    visit_t visit;
    bool may_run = visit_begin(&visit, ((world_run_t *)self)->model, NULL);
    return visit_end(
        &visit,
        may_run ? PyObject_CallMethod(self, "load", "y#", saved->data ? saved->data : "", (Py_ssize_t)saved->size)
                : NULL,
        problem);
}

static bool write_percept(const world_run_t *run, world_call_t *call, PyObject *percept, content_t *out)
{
    message_t draft = {0};
    if (!mail_write(run->model->mail, percept, call->scratch, &draft)) {
        return false;
    }
    *out = draft.content;
    return (out->type && type_carried_by(out->type, MUSTER_INFORM)) ||
           native_fail("sense() has returned a \"%s\"; a percept's class needs @muster.concept(\"inform\"), at the top "
                       "level",
                       draft.subject);
}

static content_t sense(void *self, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)topic;
    world_run_t *run = self;
    body_t *body = world_run_body(run, agent);
    content_t content = {0};
    visit_t visit;
    if (!body || !visit_begin_acting(&visit, run, call)) {
        return content;
    }
    PyObject *percept = PyObject_CallFunctionObjArgs(run->sense, body, NULL);
    if (percept && percept != Py_None && !write_percept(run, call, percept, &content)) {
        Py_CLEAR(percept);
        content = (content_t){0};
    }
    visit_end_call(&visit, run, call, percept);
    return content;
}

static PyObject *run_handler(world_run_t *run, const subject_t *subject, size_t sender, const message_t *given)
{
    body_t *body = world_run_body(run, sender);
    PyObject *handler = subject->handlers[given->performative];
    PyObject *message = mail_read(run->model->mail, subject, given, body ? body->name : NULL, run->call->scratch);
    if (!message) {
        return NULL;
    }
    Py_XINCREF((PyObject *)body); /* which the handler may remove */
    PyObject *result = body ? PyObject_CallFunctionObjArgs(handler, run->world, body, message, NULL)
                            : PyObject_CallMethod((PyObject *)run, "handle_stranger", "OO", handler, message);
    if (result && result != Py_None) {
        native_replace(&result, PyObject_CallMethod((PyObject *)run, "check_result", "OO", handler, result));
    }
    Py_XDECREF((PyObject *)body);
    mail_release(run->model->mail, message);
    return result;
}

static bool handle(void *self, world_call_t *call, size_t sender, const message_t *message)
{
    world_run_t *run = self;
    visit_t visit;
    if (!visit_begin_acting(&visit, run, call)) {
        return true;
    }
    const subject_t *subject = mail_subject(run->model->mail, message->subject);
    bool is_taken = !subject || subject->handlers[message->performative];
    visit_end_call(&visit, run, call,
                   !subject   ? NULL
                   : is_taken ? run_handler(run, subject, sender, message)
                              : Py_NewRef(Py_None));
    return is_taken;
}

static void removed(void *self, world_call_t *call, size_t agent)
{
    body_t *body = world_run_body(self, agent);
    visit_t visit;
    if (body && visit_begin_acting(&visit, self, call)) {
        visit_end_call(&visit, self, call, PyObject_CallMethod(self, "remove", "(O)", body));
    }
}

static void step(void *self, world_call_t *call)
{
    visit_t visit;
    if (visit_begin_acting(&visit, self, call)) {
        visit_end_call(&visit, self, call, PyObject_CallMethod(self, "step", NULL));
    }
}

static void settle(void *self, world_call_t *call)
{
    world_run_t *run = self;
    long long tick = run->tick > call->tick ? run->tick : call->tick; /* step() has counted the tick already */
    visit_t visit;
    if (run->has_changed && visit_begin_acting(&visit, run, call)) {
        run->call = NULL;
        run->tick = tick;
        visit_end_call(&visit, run, call, PyObject_CallMethod(self, "settle", NULL));
    }
}

static content_t save(void *self, arena_t *scratch)
{
    const world_run_t *run = self;
    bytes_t *state = ARENA_NEW(scratch, bytes_t, 1);
    PyGILState_STATE gil = PyGILState_Ensure();
    *state = (bytes_t){PyBytes_AsString(run->saved), (size_t)Py_SIZE(run->saved)};
    PyGILState_Release(gil);
    return (content_t){&state_type, state};
}

static content_t metrics(void *self, arena_t *scratch)
{
    value_t *copy = ARENA_NEW(scratch, value_t, 1);
    *copy = value_clone(scratch, &((const world_run_t *)self)->metrics);
    return (content_t){&metrics_type, copy};
}

static bool finished(void *self)
{
    return ((const world_run_t *)self)->is_finished;
}

/* A failure here fails the run at its next call. */
static void end_drawing(visit_t *visit, world_run_t *run, PyObject *result)
{
    problem_t problem;
    if (!visit_end(visit, result, &problem) && !run->has_failed) {
        run->has_failed = true;
        run->failure = problem;
    }
}

static scene_t scene(void *self, arena_t *scratch)
{
    world_run_t *run = self;
    scene_t drawn = {0};
    visit_t visit;
    bool is_drawn =
        visit_begin(&visit, run->model, NULL) && (run->has_failed || picture_scene(run->world, scratch, &drawn));
    end_drawing(&visit, run,
                !is_drawn                             ? NULL
                : run->has_failed || run->has_changed ? Py_NewRef(Py_None)
                                                      : PyObject_CallMethod((PyObject *)run, "check_drawing", NULL));
    return is_drawn ? drawn : (scene_t){0};
}

static scenery_t scenery(void *self, arena_t *scratch)
{
    world_run_t *run = self;
    scenery_t drawn = {0};
    visit_t visit;
    bool is_drawn = visit_begin(&visit, run->model, NULL) && picture_scenery(run->world, scratch, &drawn);
    end_drawing(&visit, run, is_drawn ? Py_NewRef(Py_None) : NULL);
    return is_drawn ? drawn : (scenery_t){0};
}

const world_t world_calls = {
    .state = &state_type,
    .create = create,
    .populate = populate,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = destroy,
    .stage = {.handle = handle,
              .sense = sense,
              .step = step,
              .settle = settle,
              .save = save,
              .scene = scene,
              .scenery = scenery,
              .metrics = metrics,
              .finished = finished,
              .removed = removed},
};
