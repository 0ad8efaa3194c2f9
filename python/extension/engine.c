#include "engine.h"

#include "interrupt.h"
#include "language.h"
#include "values.h"

#include <muster/clock.h>

/* How long step() keeps Python from its signals and from showing progress, unless one tick takes longer. */
static const double slice_s = 0.1;

typedef struct {
    PyObject ob_base;
    muster_engine_t *engine; /* NULL once it is closed */
    PyObject *language;
    PyObject *log;
    unsigned long user; /* the thread that is within a call, or 0; the GIL guards it */
    arena_t arena;      /* lasts a call */
    problem_t problem;
} engine_t;

static PyTypeObject *engine_type;

static bool is_open(const engine_t *self)
{
    return self->engine || native_fail("the simulation is closed");
}

/* Every enter() that succeeds needs its leave(). */
static bool enter(engine_t *self)
{
    if (self->user) {
        return native_fail(self->user == PyThread_get_thread_ident()
                               ? "a world or a role cannot use its own simulation"
                               : "another thread is using the simulation; give each thread a fork of its own");
    }
    self->user = is_open(self) ? PyThread_get_thread_ident() : 0;
    return self->user != 0;
}

static PyObject *leave(engine_t *self, PyObject *result)
{
    arena_reset(&self->arena);
    self->user = 0;
    return result;
}

static PyObject *none_or_problem(engine_t *self, bool has_succeeded)
{
    return has_succeeded ? Py_NewRef(Py_None) : language_raise(self->language, &self->problem);
}

static void write_log(void *log, const char *agent, const char *text)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *raised[3];
    PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
    PyObject *result = PyObject_CallFunction(log, "zy", agent, text);
    if (!result && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) {
        PyErr_SetInterrupt();
    }
    Py_XDECREF(result);
    PyErr_Restore(raised[0], raised[1], raised[2]); /* a line that cannot be written must not change the run */
    PyGILState_Release(gil);
}

static engine_t *allocate(PyObject *language, PyObject *log)
{
    engine_t *self = (engine_t *)native_allocate(engine_type);
    if (self) {
        self->language = Py_NewRef(language);
        self->log = Py_NewRef(log);
    }
    return self;
}

static bool read_seed(PyObject *seed, bool *has_seed, int64_t *out)
{
    *has_seed = seed != Py_None;
    *out = *has_seed ? PyLong_AsLongLong(seed) : 0;
    return !PyErr_Occurred() || native_fail("a seed is a whole number of at most 64 bits, with its sign");
}

static bool read_changes(arena_t *arena, PyObject *changes, muster_engine_options_t *options)
{
    const char **texts = ARENA_NEW(arena, const char *, (size_t)PyTuple_Size(changes) + 1);
    options->changes = texts;
    for (Py_ssize_t i = 0; i < PyTuple_Size(changes); i++) {
        if (!PyArg_Parse(PyTuple_GetItem(changes, i), "s", &texts[i])) {
            return false;
        }
    }
    return true;
}

static PyObject *engine_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type, (void)keywords;
    PyObject *language = NULL, *seed = NULL, *changes = NULL, *log = NULL;
    const char *path = NULL;
    int is_snapshot = 0, trust = 0;
    Py_ssize_t threads = 0;
    if (!PyArg_ParseTuple(arguments, "OypOO!npO", &language, &path, &is_snapshot, &seed, &PyTuple_Type, &changes,
                          &threads, &trust, &log)) {
        return NULL;
    }
    engine_t *self = allocate(language, log);
    muster_engine_options_t options = {.trust = trust, .log = write_log, .context = log, .threads = (size_t)threads};
    if (self && read_seed(seed, &options.has_seed, &options.seed) && read_changes(&self->arena, changes, &options) &&
        language_fill_options(language, &options)) {
        PyThreadState *thread = PyEval_SaveThread();
        self->engine = is_snapshot ? muster_engine_resume(path, &options, &self->problem)
                                   : muster_engine_open(path, &options, &self->problem);
        PyEval_RestoreThread(thread);
        if (self->engine) {
            return (PyObject *)self;
        }
        language_raise(language, &self->problem);
    }
    Py_XDECREF((PyObject *)self);
    return NULL;
}

static void engine_dealloc(engine_t *self)
{
    PyObject *raised[3];
    PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
    muster_engine_close(&self->engine);
    PyErr_Restore(raised[0], raised[1], raised[2]);
    arena_release(&self->arena);
    Py_DECREF(self->language);
    Py_DECREF(self->log);
    native_free((PyObject *)self);
}

static PyObject *engine_close(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!self->engine) {
        Py_RETURN_NONE;
    }
    if (!enter(self)) {
        return NULL;
    }
    muster_engine_close(&self->engine);
    return leave(self, Py_NewRef(Py_None));
}

static PyObject *engine_step(engine_t *self, PyObject *count)
{
    long long ticks = PyLong_AsLongLong(count);
    if (PyErr_Occurred() || !enter(self)) {
        return NULL;
    }
    interrupt_t interrupt = interrupt_hold();
    PyThreadState *thread = PyEval_SaveThread();
    double until = clock_now() + slice_s;
    bool is_sound = muster_engine_step(self->engine, 0, &self->problem);
    while (is_sound && ticks > 0) {
        if (muster_engine_is_finished(self->engine)) {
            ticks = 0;
            break;
        }
        is_sound = muster_engine_step(self->engine, 1, &self->problem);
        if (--ticks == 0 || interrupt_is_waiting(interrupt) || clock_now() > until) {
            break;
        }
    }
    PyEval_RestoreThread(thread);
    PyObject *left = is_sound ? PyLong_FromLongLong(ticks) : none_or_problem(self, false);
    interrupt_release(interrupt);
    return leave(self, left);
}

static PyObject *engine_save(engine_t *self, PyObject *encoded)
{
    const char *path = NULL;
    if (!PyArg_Parse(encoded, "y", &path) || !enter(self)) {
        return NULL;
    }
    return leave(self, none_or_problem(self, muster_engine_save(self->engine, path, &self->problem)));
}

static PyObject *read_value(engine_t *self, value_t (*read)(const muster_engine_t *, arena_t *))
{
    if (!enter(self)) {
        return NULL;
    }
    value_t value = read(self->engine, &self->arena);
    return leave(self, values_to_python(&value));
}

#define READER(name) \
    static PyObject *engine_##name(engine_t *self, PyObject *unused) \
    { \
        (void)unused; \
        return read_value(self, muster_engine_##name); \
    }
READER(metrics)
READER(faults)
READER(entities)
READER(scenery)

static PyObject *engine_is_finished(engine_t *self, PyObject *unused)
{
    (void)unused;
    return enter(self) ? leave(self, PyBool_FromLong(muster_engine_is_finished(self->engine))) : NULL;
}

/* A debugger that has stopped in a world or a role may read the counters. */
static bool may_count(engine_t *self)
{
    return self->user == PyThread_get_thread_ident() ? is_open(self) : enter(self) && leave(self, Py_None);
}

static PyObject *engine_tick(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? PyLong_FromLongLong(muster_engine_tick(self->engine)) : NULL;
}

static PyObject *engine_digest(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? PyLong_FromUnsignedLongLong(muster_engine_digest(self->engine)) : NULL;
}

void *engine_world(PyObject *engine)
{
    engine_t *self = (engine_t *)engine;
    if (Py_TYPE(engine) != engine_type) {
        return native_fail("expected an engine");
    }
    return may_count(self) ? muster_engine_world(self->engine) : NULL;
}

bool engine_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"close", NATIVE_METHOD(engine_close), METH_NOARGS},
        {"step", NATIVE_METHOD(engine_step), METH_O},
        {"save", NATIVE_METHOD(engine_save), METH_O},
        {"metrics", NATIVE_METHOD(engine_metrics), METH_NOARGS},
        {"faults", NATIVE_METHOD(engine_faults), METH_NOARGS},
        {"entities", NATIVE_METHOD(engine_entities), METH_NOARGS},
        {"scenery", NATIVE_METHOD(engine_scenery), METH_NOARGS},
        {"is_finished", NATIVE_METHOD(engine_is_finished), METH_NOARGS},
        {"tick", NATIVE_METHOD(engine_tick), METH_NOARGS},
        {"digest", NATIVE_METHOD(engine_digest), METH_NOARGS},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, engine_new}, {Py_tp_dealloc, engine_dealloc}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Engine", sizeof(engine_t), 0, Py_TPFLAGS_DEFAULT, slots};
    engine_type = native_add_type(module, &spec);
    return engine_type != NULL;
}
