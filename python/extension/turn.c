#include "turn.h"

#include "config.h"
#include "random.h"

static const int64_t for_ever = INT64_C(1) << 53; /* beyond any run, and can be added to a tick */

static bool is_open(const turn_t *self, const char *what)
{
    if (!self->given) {
        PyErr_Format(PyExc_RuntimeError,
                     "\"%s\" is used after its turn has ended; use the turn that the running function was given", what);
    }
    return self->given != NULL;
}

static runtime_t *runtime_of(const turn_t *self)
{
    return self->agent->group->runtime;
}

PyObject *turn_memory(turn_t *self)
{
    return self->memory = self->memory ? self->memory : form_read(runtime_of(self)->memory, &self->stored);
}

/* Each getter and setter is given the attribute's name. */
static PyObject *get_tick(turn_t *self, void *name)
{
    return is_open(self, name) ? PyLong_FromLongLong(self->given->tick) : NULL;
}

static PyObject *get_round(turn_t *self, void *name)
{
    return is_open(self, name) ? PyLong_FromLongLong(self->given->round) : NULL;
}

static PyObject *get_memory(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_XNewRef(turn_memory(self)) : NULL;
}

static int set_part(turn_t *self, PyObject **part, PyObject *value, const char *name)
{
    if (!value) {
        PyErr_Format(PyExc_AttributeError, "a turn's %s cannot be deleted", name);
    } else if (is_open(self, name)) {
        native_replace(part, Py_NewRef(value));
        return 0;
    }
    return -1;
}

static int set_memory(turn_t *self, PyObject *value, void *name)
{
    return set_part(self, &self->memory, value, name);
}

static PyObject *get_cache(turn_t *self, void *name)
{
    if (!is_open(self, name)) {
        return NULL;
    }
    return Py_NewRef(self->cache ? self->cache : self->agent->cache ? self->agent->cache : Py_None);
}

static int set_cache(turn_t *self, PyObject *value, void *name)
{
    return set_part(self, &self->cache, value, name);
}

static PyObject *get_config(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_XNewRef(self->config = self->config ? self->config : config_for(self->agent))
                               : NULL;
}

static PyObject *get_random(turn_t *self, void *name)
{
    return is_open(self, name)
               ? Py_XNewRef(self->random = self->random ? self->random : random_object_over(&self->stream))
               : NULL;
}

static PyObject *get_agenda(turn_t *self, void *name)
{
    if (is_open(self, name) && !self->agenda) {
        self->agenda = PyObject_CallMethod((PyObject *)runtime_of(self), "read_agenda", "(N)", PyDict_New());
    }
    return Py_XNewRef(self->agenda);
}

static PyObject *get_has_agenda(turn_t *self, void *name)
{
    return is_open(self, name) ? PyBool_FromLong(self->agenda != NULL) : NULL;
}

static PyObject *get_live(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_XNewRef(runtime_live_of(self->agent)) : NULL;
}

static PyObject *get_generators(turn_t *self, void *name)
{
    return !is_open(self, name) ? NULL : self->agent->generators ? Py_NewRef(self->agent->generators) : PyList_New(0);
}

static PyObject *get_name(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_NewRef(self->agent->name) : NULL;
}

static PyObject *get_welcome(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_NewRef(self->agent->group->welcome) : NULL;
}

static PyObject *get_runtime(turn_t *self, void *name)
{
    return is_open(self, name) ? Py_NewRef((PyObject *)runtime_of(self)) : NULL;
}

/* The draft has been addressed. */
static PyObject *post(turn_t *self, PyObject *content, message_t *draft)
{
    if (!mail_write(runtime_of(self)->mail, content, self->given->arena, draft)) {
        return NULL;
    }
    const type_t *type = draft->content.type; /* which only a model's concepts have */
    if (type && !type_carried_by(type, draft->performative)) {
        return native_fail("%s cannot carry \"%s\"; name it in that class's @muster.concept",
                           performative_name(draft->performative), type->name);
    }
    self->given->send(self->given->context, draft);
    return self->agenda && draft->conversation
               ? PyObject_CallMethod(self->agenda, "follow_up", "s", draft->conversation)
               : Py_NewRef(Py_None);
}

static PyObject *send(turn_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    static const char *const names[] = {"performative", "receiver", "content",  "conversation",
                                        "in_reply_to",  "protocol", "reply_by", NULL};
    PyObject *parts[COUNT_OF(names)];
    message_t draft = {0};
    return is_open(self, "send") && native_arguments("send", given, count, keywords, names, 3, parts) &&
                   mail_address(parts[0], parts[1], parts[3], parts[4], self->given->arena, &draft) &&
                   mail_set_protocol(parts[5], parts[6], self->given->arena, &draft)
               ? post(self, parts[2], &draft)
               : NULL;
}

static PyObject *reply(turn_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    static const char *const names[] = {"message", "performative", "content", NULL};
    PyObject *parts[COUNT_OF(names)];
    message_t draft = {0};
    return is_open(self, "reply") && native_arguments("reply", given, count, keywords, names, 3, parts) &&
                   mail_address_reply(parts[0], parts[1], self->given->arena, &draft)
               ? post(self, parts[2], &draft)
               : NULL;
}

static PyObject *wake_at(turn_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    PyObject *tick = NULL;
    if (!is_open(self, "wake_at") ||
        !native_arguments("wake_at", given, count, keywords, (const char *[]){"tick", NULL}, 1, &tick)) {
        return NULL;
    }
    if (tick == Py_None) {
        self->wake = TURN_NO_WAKE;
        Py_RETURN_NONE;
    }
    tick = PyLong_CheckExact(tick) ? Py_NewRef(tick) : PyObject_CallMethod((PyObject *)self, "_ticks", "(O)", tick);
    if (!tick) {
        return NULL;
    }
    int overflow = 0;
    int64_t asked = PyLong_AsLongLongAndOverflow(tick, &overflow);
    int64_t now = self->given->tick;
    Py_DECREF(tick);
    self->wake = overflow > 0 || asked > now + for_ever ? now + for_ever : asked > now ? asked : now + 1;
    Py_RETURN_NONE;
}

void turn_end(turn_t *self)
{
    self->given = NULL;
    if (self->random) {
        random_object_end(self->random);
    }
    Py_CLEAR(self->memory);
    Py_CLEAR(self->config);
    Py_CLEAR(self->cache);
    Py_CLEAR(self->random);
    Py_CLEAR(self->agenda);
    Py_CLEAR(self->host);
}

bool turn_add(PyObject *module)
{
    enum { KEYWORDS = METH_FASTCALL | METH_KEYWORDS };
    static PyGetSetDef attributes[] = {
        {"tick", (getter)get_tick, NULL, NULL, "tick"},
        {"round", (getter)get_round, NULL, NULL, "round"},
        {"memory", (getter)get_memory, (setter)set_memory, "Kept when the turn ends. Nothing else is.", "memory"},
        {"cache", (getter)get_cache, (setter)set_cache, "What the agent's `configure` function returned.", "cache"},
        {"config", (getter)get_config, NULL, NULL, "config"},
        {"random", (getter)get_random, NULL, NULL, "random"},
        {"_agenda", (getter)get_agenda, NULL, NULL, "turn"},
        {"_has_agenda", (getter)get_has_agenda, NULL, NULL, "turn"},
        {"_live", (getter)get_live, NULL, NULL, "turn"},
        {"_generators", (getter)get_generators, NULL, NULL, "turn"},
        {"_name", (getter)get_name, NULL, NULL, "turn"},
        {"_welcome", (getter)get_welcome, NULL, NULL, "turn"},
        {"_runtime", (getter)get_runtime, NULL, NULL, "turn"},
        {0},
    };
    static PyMethodDef methods[] = {
        {"send", NATIVE_METHOD(send), KEYWORDS,
         "send(performative, receiver, content, *, conversation=None, in_reply_to=None, protocol=None, reply_by=None)"},
        {"reply", NATIVE_METHOD(reply), KEYWORDS, "reply(message, performative, content)"},
        {"wake_at", NATIVE_METHOD(wake_at), KEYWORDS, "wake_at(tick): asks for a turn then. None cancels."},
        {0},
    };
    static PyMemberDef members[] = {
        {"_opened", T_INT, offsetof(turn_t, opened)}, {"_host", T_OBJECT, offsetof(turn_t, host)}, {0}};
    /* It holds nothing once it has ended, and until then the runtime holds it. So it can be in no garbage cycle. */
    static PyType_Slot slots[] = {{Py_tp_dealloc, native_free},
                                  {Py_tp_getset, attributes},
                                  {Py_tp_methods, methods},
                                  {Py_tp_members, members},
                                  {0}};
    static PyType_Spec spec = {"muster._native.Turn", sizeof(turn_t), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                               slots};
    return native_add_type(module, &spec) != NULL;
}
