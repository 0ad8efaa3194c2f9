#include "engine_steps.h"

#include "interrupt.h"
#include "language.h"
#include "values.h"

#include <muster/clock.h>

/* How long step() keeps Python from its signals and from showing progress, unless one tick takes longer. */
static const double slice_s = 0.1;

/* A series that outgrows its limits does not stop the run. */
static void add_to_series(engine_t *self)
{
    if (self->series && !muster_engine_add_rows(self->engine, self->series, &self->no_series)) {
        muster_table_destroy(&self->series);
    }
}

PyObject *engine_keep_series(engine_t *self, PyObject *unused)
{
    (void)unused;
    if (!engine_enter(self)) {
        return NULL;
    }
    if (!self->series) {
        self->series = muster_table_new(MUSTER_METRICS);
        add_to_series(self);
    }
    return engine_leave(self, engine_verdict(self, true));
}

static bool is_pressed(void *interrupt)
{
    return interrupt_is_waiting(*(const interrupt_t *)interrupt);
}

/* A wait for outside calls is the one place within a tick where Ctrl-C does no harm. */
static void hold_interrupt(engine_t *self, interrupt_t *interrupt)
{
    *interrupt = interrupt_hold();
    muster_engine_set_interrupter(self->engine, is_pressed, interrupt);
}

/* A Ctrl-C that was held back is raised here, unless the call has an exception already. */
static PyObject *finish(engine_t *self, interrupt_t interrupt, PyObject *result)
{
    muster_engine_set_interrupter(self->engine, NULL, NULL);
    engine_leave(self, NULL);
    interrupt_release(interrupt);
    if (result && PyErr_CheckSignals() != 0) {
        Py_CLEAR(result);
    }
    return result;
}

/* Other threads run meanwhile, unless the GIL would have to be taken again for every turn. */
static PyThreadState *release_gil(const engine_t *self)
{
    return language_runs_python(self->language) ? NULL : PyEval_SaveThread();
}

static void take_gil(PyThreadState *thread)
{
    if (thread) {
        PyEval_RestoreThread(thread);
    }
}

static bool has_faults(engine_t *self)
{
    return muster_engine_faults(self->engine, &self->arena).count > 0;
}

static bool run_slice(engine_t *self, long long *ticks, bool stops_at_fault, interrupt_t interrupt)
{
    double until = *ticks > 1 ? clock_now() + slice_s : 0;
    bool is_sound = muster_engine_step(self->engine, 0, &self->problem);
    while (is_sound && *ticks > 0 && !(stops_at_fault && has_faults(self))) {
        int64_t tick = muster_engine_tick(self->engine);
        is_sound = muster_engine_step(self->engine, 1, &self->problem);
        if (muster_engine_is_interrupted(self->engine)) {
            return true;
        }
        *ticks = muster_engine_tick(self->engine) == tick ? 0 : *ticks - 1;
        if (is_sound && muster_engine_tick(self->engine) > tick) {
            add_to_series(self);
        }
        if (*ticks == 0 || interrupt_is_waiting(interrupt) || clock_now() > until) {
            break;
        }
    }
    *ticks = stops_at_fault && has_faults(self) ? -1 : *ticks;
    return is_sound;
}

PyObject *engine_step(engine_t *self, PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 2) {
        return native_fail("step() takes two arguments");
    }
    long long ticks = PyLong_AsLongLong(arguments[0]);
    if (PyErr_Occurred() || !engine_enter(self)) {
        return NULL;
    }
    bool stops_at_fault = arguments[1] == Py_True;
    interrupt_t interrupt;
    hold_interrupt(self, &interrupt);
    PyThreadState *thread = release_gil(self);
    bool is_sound = run_slice(self, &ticks, stops_at_fault, interrupt);
    take_gil(thread);
    return finish(self, interrupt, is_sound ? PyLong_FromLongLong(ticks) : engine_verdict(self, false));
}

typedef struct {
    arena_t *arena;
    int64_t first_id;
    buffer_t values;
} replies_t;

static value_t text_or_nil(const char *text)
{
    return text ? value_string(text) : (value_t){0};
}

static void keep_reply(void *context, const message_t *message, const value_t *notes)
{
    (void)notes;
    replies_t *self = context;
    if (strcmp(message->receiver, USER_NAME) != 0 || (message->in_reply_to && message->in_reply_to < self->first_id)) {
        return;
    }
    const value_t entries[][2] = {
        {value_string("id"), value_int(message->id)},
        {value_string("tick"), value_int(message->tick)},
        {value_string("round"), value_int(message->round)},
        {value_string("performative"), value_string(performative_name(message->performative))},
        {value_string("sender"), value_string(message->sender)},
        {value_string("receiver"), value_string(message->receiver)},
        {value_string("conversation"), text_or_nil(message->conversation)},
        {value_string("in_reply_to"), message->in_reply_to ? value_int(message->in_reply_to) : (value_t){0}},
        {value_string("subject"), value_string(message->subject)},
        {value_string("content"), message_fields(self->arena, message)},
    };
    value_t borrowed = value_map((const value_t *)entries, COUNT_OF(entries));
    if (message->protocol) {
        borrowed = value_with(self->arena, borrowed, "protocol", value_string(message->protocol));
    }
    if (message->reply_by) {
        borrowed = value_with(self->arena, borrowed, "reply_by", value_int(message->reply_by));
    }
    value_t kept = value_clone(self->arena, &borrowed);
    buffer_append(&self->values, &kept, sizeof kept);
}

PyObject *engine_apply(engine_t *self, PyObject *event)
{
    if (!engine_enter(self)) {
        return NULL;
    }
    const char *text = NULL;
    value_t value = {0};
    if (!(PyUnicode_Check(event) ? PyArg_Parse(event, "s", &text)
                                 : values_from_python(&self->arena, event, "event", &value))) {
        return engine_leave(self, NULL);
    }
    replies_t replies = {&self->arena, muster_engine_message_count(self->engine) + 1};
    interrupt_t interrupt;
    hold_interrupt(self, &interrupt);
    PyThreadState *thread = release_gil(self);
    bool was_interrupted = muster_engine_is_interrupted(self->engine);
    muster_engine_watch(self->engine, keep_reply, &replies);
    bool is_applied = text ? muster_engine_apply(self->engine, text, &self->problem)
                           : muster_engine_apply_value(self->engine, &value, &self->problem);
    muster_engine_watch(self->engine, NULL, NULL);
    is_applied = is_applied || (!was_interrupted && muster_engine_is_interrupted(self->engine));
    take_gil(thread);
    value_t list = value_list((const void *)replies.values.data, replies.values.size / sizeof list);
    PyObject *result = is_applied ? values_to_python(&list) : engine_verdict(self, false);
    buffer_release(&replies.values);
    return finish(self, interrupt, result);
}
