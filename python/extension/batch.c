#include "batch.h"

#include "engine.h"
#include "interrupt.h"
#include "language.h"
#include "tables.h"
#include "values.h"

#include <muster/batch.h>

typedef struct {
    PyObject ob_base;
    muster_batch_t *batch;
    PyObject *language;
    PyObject *log;
    PyObject *after_tick;  /* borrowed, during a step */
    interrupt_t interrupt; /* during a reset or a step */
    bool is_busy;
    bool may_read; /* within after_tick */
    arena_t arena;
    problem_t problem;
} batch_t;

/* One of its arrays. */
typedef struct {
    PyObject ob_base;
    batch_t *owner;
    void *data;
    size_t size;
} array_t;

static PyTypeObject *array_type;

static int array_get_buffer(array_t *self, Py_buffer *view, int flags)
{
    return PyBuffer_FillInfo(view, (PyObject *)self, self->data, (Py_ssize_t)self->size, 0, flags);
}

static void array_dealloc(array_t *self)
{
    Py_DECREF((PyObject *)self->owner);
    native_free((PyObject *)self);
}

static PyObject *lend(batch_t *owner, void *data, size_t size)
{
    array_t *self = (array_t *)native_allocate(array_type);
    if (self) {
        self->owner = (batch_t *)Py_NewRef((PyObject *)owner);
        self->data = data;
        self->size = size;
    }
    return (PyObject *)self;
}

/* With a function to call, a step keeps the GIL and uses one thread. */
static bool call_after_tick(void *context, size_t copy)
{
    batch_t *self = context;
    if (interrupt_is_repeated(self->interrupt)) {
        return false;
    }
    if (self->after_tick == Py_None) {
        return true;
    }
    self->may_read = true;
    PyObject *result = PyErr_Occurred() ? NULL : PyObject_CallFunction(self->after_tick, "n", (Py_ssize_t)copy);
    self->may_read = false;
    Py_XDECREF(result);
    return result != NULL;
}

/* Batch(language, path, changes, threads, log, learners, copies, ticks_per_step, max_steps) */
static PyObject *batch_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *language = NULL, *changes = NULL, *log = NULL, *learners = NULL;
    const char *path = NULL;
    Py_ssize_t threads = 0, copies = 0;
    long long ticks_per_step = 0, max_steps = 0;
    batch_t *self = PyArg_ParseTuple(arguments, "OyO!nOO!nLL", &language, &path, &PyTuple_Type, &changes, &threads,
                                     &log, &PyTuple_Type, &learners, &copies, &ticks_per_step, &max_steps)
                        ? (batch_t *)native_allocate(type)
                        : NULL;
    if (!self) {
        return NULL;
    }
    self->language = Py_NewRef(language);
    self->log = Py_NewRef(log);
    self->after_tick = Py_None;
    muster_engine_options_t engine = {.changes = tables_list_texts(&self->arena, changes),
                                      .log = engine_write_log,
                                      .context = log,
                                      .threads = (size_t)threads};
    muster_batch_options_t options = {engine.changes ? tables_list_texts(&self->arena, learners) : NULL,
                                      (size_t)copies,
                                      ticks_per_step,
                                      max_steps,
                                      call_after_tick,
                                      self};
    if (options.learners && language_fill_options(language, &engine)) {
        if ((self->batch = muster_batch_open(path, &engine, &options, &self->problem))) {
            return (PyObject *)self;
        }
        language_raise(language, &self->problem);
    }
    Py_DECREF((PyObject *)self);
    return NULL;
}

static void batch_dealloc(batch_t *self)
{
    PyObject *raised[3];
    PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
    muster_batch_close(&self->batch);
    PyErr_Restore(raised[0], raised[1], raised[2]);
    arena_release(&self->arena);
    Py_DECREF(self->language);
    Py_DECREF(self->log);
    native_free((PyObject *)self);
}

static bool is_free(const batch_t *self)
{
    return !self->is_busy || native_fail("the environment is in the middle of a step; give each thread its own");
}

static bool may_read(const batch_t *self, Py_ssize_t copy)
{
    size_t copies = muster_batch_arrays(self->batch)->copies;
    return (self->may_read || is_free(self)) &&
           ((size_t)copy < copies || native_fail("there is no copy %zd; they are 0 to %zu", copy, copies - 1));
}

/* NULL for None. The bytes have one item of that size for each copy. */
static bool read_row(const batch_t *self, PyObject *given, size_t item_size, const void **out)
{
    *out = given == Py_None ? NULL : PyBytes_AsString(given);
    return given == Py_None ||
           (*out && ((size_t)PyBytes_Size(given) == item_size * muster_batch_arrays(self->batch)->copies ||
                     native_fail("expected one item for each copy")));
}

static PyThreadState *begin_running(batch_t *self)
{
    self->is_busy = true;
    self->interrupt = interrupt_hold();
    if (language_runs_python(self->language) || self->after_tick != Py_None) {
        muster_batch_use_one_thread(self->batch);
        return NULL;
    }
    return PyEval_SaveThread();
}

/* Gives the sum of the arrays' sizes, which tells whether they have grown. */
static PyObject *end_running(batch_t *self, PyThreadState *thread, bool has_succeeded)
{
    if (thread) {
        PyEval_RestoreThread(thread);
    }
    self->is_busy = false;
    self->after_tick = Py_None;
    arena_reset(&self->arena);
    interrupt_release(self->interrupt);
    self->interrupt = (interrupt_t){false};
    if (!has_succeeded) {
        return PyErr_Occurred() || PyErr_CheckSignals() != 0 ? NULL : language_raise(self->language, &self->problem);
    }
    const muster_batch_arrays_t *arrays = muster_batch_arrays(self->batch);
    return PyLong_FromSize_t(arrays->places + arrays->observation_size + arrays->choices + arrays->action_size);
}

static PyObject *batch_reset(batch_t *self, PyObject *arguments)
{
    PyObject *given[3];
    const void *which = NULL, *seeds = NULL;
    if (!PyArg_ParseTuple(arguments, "OSO!", &given[0], &given[1], &PyTuple_Type, &given[2]) || !is_free(self) ||
        !read_row(self, given[0], sizeof(bool), &which) || !read_row(self, given[1], sizeof(int64_t), &seeds)) {
        return NULL;
    }
    size_t copies = muster_batch_arrays(self->batch)->copies;
    const char **traces = ARENA_NEW(&self->arena, const char *, copies);
    for (size_t i = 0; i < copies && i < (size_t)Py_SIZE(given[2]); i++) {
        PyObject *path = PyTuple_GetItem(given[2], (Py_ssize_t)i);
        if (path != Py_None && !PyArg_Parse(path, "y", &traces[i])) {
            return NULL;
        }
    }
    seeds = arena_extend(&self->arena, seeds, copies, sizeof(int64_t)); /* which aligns them */
    PyThreadState *thread = begin_running(self);
    return end_running(self, thread, muster_batch_reset(self->batch, which, seeds, traces, &self->problem));
}

static PyObject *batch_step(batch_t *self, PyObject *const *arguments, Py_ssize_t count)
{
    const void *which = NULL;
    if (!(count == 2 || native_fail("step() takes two arguments")) || !is_free(self) ||
        !read_row(self, arguments[0], sizeof(bool), &which)) {
        return NULL;
    }
    self->after_tick = arguments[1];
    PyThreadState *thread = begin_running(self);
    return end_running(self, thread, muster_batch_step(self->batch, which, &self->problem));
}

static PyObject *batch_end(batch_t *self, PyObject *unused)
{
    (void)unused;
    return is_free(self) ? end_running(self, NULL, muster_batch_end(self->batch, &self->problem)) : NULL;
}

static PyObject *batch_set_max_steps(batch_t *self, PyObject *argument)
{
    long long max_steps = PyLong_AsLongLong(argument);
    if (PyErr_Occurred() || !is_free(self)) {
        return NULL;
    }
    muster_batch_set_max_steps(self->batch, max_steps);
    Py_RETURN_NONE;
}

static PyObject *batch_arrays(batch_t *self, PyObject *unused)
{
    (void)unused;
    if (!is_free(self)) {
        return NULL;
    }
    const muster_batch_arrays_t *all = muster_batch_arrays(self->batch);
    size_t rows = all->copies * all->places;
#define LEND(member, count) #member, lend(self, all->member, (count) * sizeof *all->member)
    return Py_BuildValue("(nnnn){sNsNsNsNsNsNsNsN}", all->places, all->observation_size, all->choices, all->action_size,
                         LEND(actions, rows * all->action_size), LEND(observations, rows * all->observation_size),
                         LEND(masks, rows * all->choices), LEND(rewards, rows), LEND(status, rows),
                         LEND(terminated, all->copies), LEND(truncated, all->copies), LEND(arrivals, all->copies));
}

static PyObject *batch_learners(batch_t *self, PyObject *argument)
{
    Py_ssize_t copy = PyNumber_AsSsize_t(argument, NULL);
    if (PyErr_Occurred() || !may_read(self, copy)) {
        return NULL;
    }
    size_t places = muster_batch_arrays(self->batch)->places;
    PyObject *list = PyList_New((Py_ssize_t)places);
    for (size_t i = 0; list && i < places; i++) {
        muster_learner_t each = muster_batch_learner(self->batch, (size_t)copy, i);
        PyObject *item = each.name ? Py_BuildValue("ssnfnn", each.name, each.role, each.spaces.observation_size,
                                                   each.spaces.bound, each.spaces.choices, each.spaces.action_size)
                                   : Py_NewRef(Py_None);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *convert(batch_t *self, value_t value)
{
    PyObject *result = values_to_python(&value);
    arena_reset(&self->arena);
    return result;
}

/* read(copy, what) */
static PyObject *batch_read(batch_t *self, PyObject *arguments)
{
    Py_ssize_t copy = 0;
    const char *what = NULL;
    if (!PyArg_ParseTuple(arguments, "ns", &copy, &what) || !may_read(self, copy)) {
        return NULL;
    }
    const muster_engine_t *engine = muster_batch_engine(self->batch, (size_t)copy);
    if (strcmp(what, "counters") == 0) {
        return Py_BuildValue("LK", (long long)muster_engine_tick(engine),
                             (unsigned long long)muster_engine_digest(engine));
    }
    return convert(self, strcmp(what, "metrics") == 0    ? muster_engine_metrics(engine, &self->arena)
                         : strcmp(what, "entities") == 0 ? muster_engine_entities(engine, &self->arena)
                                                         : muster_engine_scenery(engine, &self->arena));
}

static PyObject *batch_describe(batch_t *self, PyObject *unused)
{
    (void)unused;
    return Py_BuildValue("NLn", values_to_python(muster_batch_scenario(self->batch)),
                         (long long)muster_batch_ticks_per_step(self->batch), muster_batch_state_size(self->batch));
}

static PyObject *batch_state(batch_t *self, PyObject *argument)
{
    Py_ssize_t copy = PyNumber_AsSsize_t(argument, NULL);
    if (PyErr_Occurred() || !may_read(self, copy)) {
        return NULL;
    }
    arena_reset(&self->arena);
    size_t size = muster_batch_state_size(self->batch);
    float *numbers = ARENA_NEW(&self->arena, float, size + 1);
    return muster_batch_state(self->batch, (size_t)copy, numbers, &self->problem)
               ? PyByteArray_FromStringAndSize((const char *)numbers, (Py_ssize_t)(size * sizeof *numbers))
               : language_raise(self->language, &self->problem);
}

static PyObject *batch_view(batch_t *self, PyObject *arguments)
{
    Py_ssize_t copy = 0, place = 0;
    value_t view;
    if (!PyArg_ParseTuple(arguments, "nn", &copy, &place) || !may_read(self, copy)) {
        return NULL;
    }
    return muster_batch_view(self->batch, (size_t)copy, (size_t)place, &self->arena, &view, &self->problem)
               ? convert(self, view)
               : language_raise(self->language, &self->problem);
}

bool learning_batch_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"reset", NATIVE_METHOD(batch_reset), METH_VARARGS},
        {"step", NATIVE_METHOD(batch_step), METH_FASTCALL},
        {"end", NATIVE_METHOD(batch_end), METH_NOARGS},
        {"arrays", NATIVE_METHOD(batch_arrays), METH_NOARGS},
        {"learners", NATIVE_METHOD(batch_learners), METH_O},
        {"read", NATIVE_METHOD(batch_read), METH_VARARGS},
        {"describe", NATIVE_METHOD(batch_describe), METH_NOARGS},
        {"state", NATIVE_METHOD(batch_state), METH_O},
        {"view", NATIVE_METHOD(batch_view), METH_VARARGS},
        {"set_max_steps", NATIVE_METHOD(batch_set_max_steps), METH_O},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, batch_new}, {Py_tp_dealloc, batch_dealloc}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Batch", sizeof(batch_t), 0, Py_TPFLAGS_DEFAULT, slots};
    static PyType_Slot array_slots[] = {{Py_bf_getbuffer, array_get_buffer}, {Py_tp_dealloc, array_dealloc}, {0}};
    static PyType_Spec array_spec = {"muster._native.BatchArray", sizeof(array_t), 0,
                                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, array_slots};
    return native_add_type(module, &spec) && (array_type = native_add_type(module, &array_spec));
}
