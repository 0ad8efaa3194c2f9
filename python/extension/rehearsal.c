#include "rehearsal.h"

#include "play.h"
#include "values.h"

typedef struct {
    PyObject ob_base;
    PyObject *runtime;
    group_t *group;
    agent_t *agent;
} rehearsal_t;

typedef struct {
    arena_t arena;
    PyObject *outbox;
} scratch_t;

static void collect(void *context, const message_t *draft)
{
    scratch_t *scratch = context;
    message_t message = *draft;
    message.sender = "";
    PyObject *frame = mail_frame(&message, &scratch->arena);
    if (frame) {
        PyList_Append(scratch->outbox, frame);
        Py_DECREF(frame);
    }
}

static bool read_inbox(arena_t *arena, PyObject *frames, muster_script_turn_t *turn)
{
    turn->inbox_count = (size_t)Py_SIZE(frames);
    message_t *inbox = ARENA_NEW(arena, message_t, turn->inbox_count);
    turn->inbox = inbox;
    for (size_t i = 0; i < turn->inbox_count; i++) {
        value_t frame;
        problem_t problem;
        if (!values_from_python(arena, PyList_GetItem(frames, (Py_ssize_t)i), "inbox", &frame)) {
            return false;
        }
        const wire_incoming_t *mail = bind_value(arena, WIRE_INCOMING_TYPE, &frame);
        inbox[i] = (message_t){mail->id,
                               mail->tick,
                               mail->round,
                               0,
                               mail->sender,
                               mail->receiver,
                               mail->conversation,
                               mail->in_reply_to,
                               mail->subject,
                               mail->content,
                               .protocol = mail->protocol,
                               .reply_by = mail->reply_by};
        if (!performative_parse(mail->performative, &inbox[i].performative, &problem)) {
            return native_raise(&problem);
        }
    }
    return true;
}

/* play(tick, round, key, is_first, inbox, memory) gives (outbox, memory, wake), with None for an unchanged wake. */
static PyObject *play(rehearsal_t *self, PyObject *arguments)
{
    scratch_t scratch = {.outbox = PyList_New(0)};
    muster_script_turn_t turn = {.arena = &scratch.arena, .send = collect, .context = &scratch};
    long long tick = 0, round = 0;
    unsigned long long key = 0;
    int is_first = 0;
    PyObject *inbox = NULL, *memory = NULL, *result = NULL;
    if (scratch.outbox &&
        PyArg_ParseTuple(arguments, "LLKpO!O!", &tick, &round, &key, &is_first, &PyList_Type, &inbox, &PyDict_Type,
                         &memory) &&
        read_inbox(turn.arena, inbox, &turn) && values_from_python(turn.arena, memory, "memory", &turn.memory)) {
        turn.tick = tick;
        turn.round = round;
        turn.key = key;
        turn.is_first = is_first;
        if (play_turn(self->agent, &turn)) {
            result = Py_BuildValue("ONN", scratch.outbox, values_to_python(&turn.memory),
                                   turn.has_wake ? PyLong_FromLongLong(turn.wake) : Py_NewRef(Py_None));
        }
    }
    Py_XDECREF(scratch.outbox);
    arena_release(&scratch.arena);
    return result;
}

/* Rehearsal(runtime, welcome, name) */
static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *runtime = NULL, *welcome = NULL;
    const char *name = NULL;
    rehearsal_t *self = PyArg_ParseTuple(arguments, "O!Os", runtime_type, &runtime, &welcome, &name)
                            ? (rehearsal_t *)native_allocate(type)
                            : NULL;
    if (!self) {
        return NULL;
    }
    problem_t problem;
    self->runtime = Py_NewRef(runtime);
    if (!(self->group = runtime_new_group((runtime_t *)runtime, Py_NewRef(welcome))) ||
        !(self->agent = runtime_script.open_agent(self->group, name, &problem))) {
        Py_DECREF(self);
        return PyErr_Occurred() ? NULL : native_raise(&problem);
    }
    return (PyObject *)self;
}

static void destroy(rehearsal_t *self)
{
    if (self->agent) {
        runtime_script.close_agent(self->agent);
    }
    if (self->group) {
        runtime_script.close_group(self->group);
    }
    Py_XDECREF(self->runtime);
    native_free((PyObject *)self);
}

bool rehearsal_add(PyObject *module)
{
    static PyMethodDef methods[] = {{"play", NATIVE_METHOD(play), METH_VARARGS}, {0}};
    static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Rehearsal", sizeof(rehearsal_t), 0, Py_TPFLAGS_DEFAULT, slots};
    return native_add_type(module, &spec) != NULL;
}
