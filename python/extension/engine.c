/* Opens, copies, reads and closes a muster._native.Engine. */
#include "engine_calls.h"
#include "engine_steps.h"
#include "language.h"
#include "tables.h"
#include "values.h"

static PyTypeObject *engine_type;

void engine_write_log(void *log, const char *agent, const char *text)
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

static PyObject *engine_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type, (void)keywords;
    PyObject *language = NULL, *seed = NULL, *changes = NULL, *log = NULL, *at = NULL;
    const char *path = NULL, *answer = NULL;
    int is_snapshot = 0, trust = 0;
    Py_ssize_t threads = 0, calls = 0;
    double call_timeout_s = 0;
    if (!PyArg_ParseTuple(arguments, "OypOO!npOndOz", &language, &path, &is_snapshot, &seed, &PyTuple_Type, &changes,
                          &threads, &trust, &log, &calls, &call_timeout_s, &at, &answer)) {
        return NULL;
    }
    engine_t *self = allocate(language, log);
    muster_engine_options_t options = {.trust = trust,
                                       .log = engine_write_log,
                                       .context = log,
                                       .threads = (size_t)threads,
                                       .calls = (size_t)calls,
                                       .call_timeout_s = call_timeout_s,
                                       .has_at = at != Py_None,
                                       .at = at != Py_None ? PyLong_AsLongLong(at) : 0,
                                       .answer = answer};
    options.changes = self && !PyErr_Occurred() ? tables_list_texts(&self->arena, changes) : NULL;
    if (options.changes && read_seed(seed, &options.has_seed, &options.seed) &&
        language_fill_options(language, &options)) {
        PyThreadState *thread = PyEval_SaveThread();
        self->engine = is_snapshot ? muster_engine_resume(path, &options, &self->problem)
                                   : muster_engine_open(path, &options, &self->problem);
        PyEval_RestoreThread(thread);
        if (self->engine) {
            muster_engine_keep_outcomes(self->engine);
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
    muster_table_destroy(&self->series);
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
    if (!engine_enter(self)) {
        return NULL;
    }
    bool is_whole = muster_engine_end_recording(self->engine, &self->problem);
    muster_engine_close(&self->engine);
    muster_table_destroy(&self->series);
    return engine_leave(self, engine_verdict(self, is_whole));
}

static PyObject *engine_fork(engine_t *self, PyObject *seed)
{
    bool has_seed = false;
    int64_t number = 0;
    if (!read_seed(seed, &has_seed, &number) || !engine_enter(self)) {
        return NULL;
    }
    engine_t *fork = allocate(self->language, self->log);
    if (!fork) {
        return engine_leave(self, NULL);
    }
    PyThreadState *thread = PyEval_SaveThread();
    fork->engine = has_seed ? muster_engine_fork_with_seed(self->engine, number, &self->problem)
                            : muster_engine_fork(self->engine, &self->problem);
    PyEval_RestoreThread(thread);
    if (!fork->engine) {
        Py_DECREF((PyObject *)fork);
        return engine_leave(self, engine_verdict(self, false));
    }
    muster_engine_keep_outcomes(fork->engine);
    return engine_leave(self, (PyObject *)fork);
}

static PyObject *write_file(engine_t *self, PyObject *encoded, bool is_trace)
{
    const char *path = NULL;
    if (!PyArg_Parse(encoded, "y", &path) || !engine_enter(self)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    bool is_written = is_trace ? muster_engine_record(self->engine, path, &self->problem)
                               : muster_engine_save(self->engine, path, &self->problem);
    PyEval_RestoreThread(thread);
    return engine_leave(self, engine_verdict(self, is_written));
}

static PyObject *engine_save(engine_t *self, PyObject *path)
{
    return write_file(self, path, false);
}

static PyObject *engine_record(engine_t *self, PyObject *path)
{
    return write_file(self, path, true);
}

static PyObject *engine_agents(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!engine_enter(self)) {
        return NULL;
    }
    muster_table_t *table = muster_table_new(MUSTER_AGENTS);
    PyObject *result = muster_engine_add_rows(self->engine, table, &self->problem) ? tables_to_python(table)
                                                                                   : engine_verdict(self, false);
    muster_table_destroy(&table);
    return engine_leave(self, result);
}

static PyObject *engine_series(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!engine_enter(self)) {
        return NULL;
    }
    if (self->series) {
        return engine_leave(self, tables_to_python(self->series));
    }
    return engine_leave(self, native_fail("the series was not kept: %s", self->no_series.text[0]
                                                                             ? self->no_series.text
                                                                             : "the simulation has series=False"));
}

static PyObject *read_value(engine_t *self, value_t (*read)(const muster_engine_t *, arena_t *))
{
    if (!engine_enter(self)) {
        return NULL;
    }
    value_t value = read(self->engine, &self->arena);
    return engine_leave(self, values_to_python(&value));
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

static PyObject *engine_calls(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!engine_enter(self)) {
        return NULL;
    }
    muster_engine_calls_t calls = muster_engine_calls(self->engine);
    return engine_leave(self, Py_BuildValue("{sLsLsL}", "made", (long long)calls.made, "failed",
                                            (long long)calls.failed, "open", (long long)calls.open));
}

static PyObject *engine_outcomes(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!engine_enter(self)) {
        return NULL;
    }
    bytes_t outcomes = muster_engine_outcomes(self->engine);
    return engine_leave(self, PyBytes_FromStringAndSize(outcomes.data, (Py_ssize_t)outcomes.size));
}

static PyObject *engine_follow(engine_t *self, PyObject *outcomes)
{
    char *data = NULL;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(outcomes, &data, &size) != 0 || !engine_enter(self)) {
        return NULL;
    }
    muster_engine_follow_outcomes(self->engine, (bytes_t){data, (size_t)size});
    return engine_leave(self, engine_verdict(self, true));
}

static PyObject *engine_is_finished(engine_t *self, PyObject *unused)
{
    (void)unused;
    return engine_enter(self) ? engine_leave(self, PyBool_FromLong(muster_engine_is_finished(self->engine))) : NULL;
}

/* A debugger that has stopped in a world or a role may read the counters. */
static bool may_count(engine_t *self)
{
    return self->user == PyThread_get_thread_ident() ? engine_is_open(self)
                                                     : engine_enter(self) && engine_leave(self, Py_None);
}

static PyObject *engine_tick(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? PyLong_FromLongLong(muster_engine_tick(self->engine)) : NULL;
}

static PyObject *engine_recorded_end(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? PyLong_FromLongLong(muster_engine_recorded_end(self->engine)) : NULL;
}

static PyObject *engine_digest(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? PyLong_FromUnsignedLongLong(muster_engine_digest(self->engine)) : NULL;
}

/* Only for an engine whose world is a model: that world's state is a Python object. */
static PyObject *engine_run(engine_t *self, PyObject *unused)
{
    (void)unused;
    return may_count(self) ? Py_XNewRef((PyObject *)muster_engine_world(self->engine)) : NULL;
}

bool engine_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"close", NATIVE_METHOD(engine_close), METH_NOARGS},
        {"step", NATIVE_METHOD(engine_step), METH_FASTCALL},
        {"apply", NATIVE_METHOD(engine_apply), METH_O},
        {"fork", NATIVE_METHOD(engine_fork), METH_O},
        {"record", NATIVE_METHOD(engine_record), METH_O},
        {"keep_series", NATIVE_METHOD(engine_keep_series), METH_NOARGS},
        {"series", NATIVE_METHOD(engine_series), METH_NOARGS},
        {"agents", NATIVE_METHOD(engine_agents), METH_NOARGS},
        {"save", NATIVE_METHOD(engine_save), METH_O},
        {"metrics", NATIVE_METHOD(engine_metrics), METH_NOARGS},
        {"faults", NATIVE_METHOD(engine_faults), METH_NOARGS},
        {"entities", NATIVE_METHOD(engine_entities), METH_NOARGS},
        {"scenery", NATIVE_METHOD(engine_scenery), METH_NOARGS},
        {"calls", NATIVE_METHOD(engine_calls), METH_NOARGS},
        {"outcomes", NATIVE_METHOD(engine_outcomes), METH_NOARGS},
        {"follow", NATIVE_METHOD(engine_follow), METH_O},
        {"is_finished", NATIVE_METHOD(engine_is_finished), METH_NOARGS},
        {"tick", NATIVE_METHOD(engine_tick), METH_NOARGS},
        {"recorded_end", NATIVE_METHOD(engine_recorded_end), METH_NOARGS},
        {"digest", NATIVE_METHOD(engine_digest), METH_NOARGS},
        {"run", NATIVE_METHOD(engine_run), METH_NOARGS},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, engine_new}, {Py_tp_dealloc, engine_dealloc}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Engine", sizeof(engine_t), 0, Py_TPFLAGS_DEFAULT, slots};
    engine_type = native_add_type(module, &spec);
    return engine_type != NULL;
}
