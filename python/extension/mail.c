#include "mail.h"

#include "values.h"

PyTypeObject *mail_type;
static PyObject *performatives[PERFORMATIVE_COUNT];
static PyObject *environment, *sender_name, *conversation_name, *id_name, *protocol_name;

static const subject_t *add_subject(mail_t *self, const char *name)
{
    PyObject *found = PyObject_CallMethod((PyObject *)self, "reader", "s", name);
    PyObject *form = NULL;
    PyObject *handlers = NULL;
    bool is_kept = found && PyArg_ParseTuple(found, "O!O!", form_type, &form, &PyDict_Type, &handlers) &&
                   PyList_Append(self->kept, found) == 0;
    Py_XDECREF(found);
    if (!is_kept) {
        return NULL;
    }
    subject_t *subject = ARENA_NEW(&self->arena, subject_t, 1);
    *subject = (subject_t){arena_string(&self->arena, name), (form_t *)form, .next = self->subjects};
    for (size_t i = 0; i < PERFORMATIVE_COUNT; i++) {
        subject->handlers[i] = PyDict_GetItem(handlers, performatives[i]);
    }
    return self->subjects = subject;
}

const subject_t *mail_subject(mail_t *self, const char *name)
{
    for (const subject_t *subject = self->subjects; subject; subject = subject->next) {
        if (strcmp(subject->name, name) == 0) {
            return subject;
        }
    }
    return add_subject(self, name);
}

static PyObject *read_name(const char *name, PyObject *known)
{
    if (strcmp(name, ENVIRONMENT_NAME) == 0) {
        return Py_NewRef(environment);
    }
    return known && PyUnicode_CompareWithASCIIString(known, name) == 0 ? Py_NewRef(known) : PyUnicode_FromString(name);
}

PyObject *mail_read(mail_t *self, const subject_t *subject, const message_t *message, PyObject *known, arena_t *arena)
{
    PyObject *content = form_read_struct(subject->form, message->content);
    value_t fields = content ? (value_t){0} : message_fields(arena, message);
    if (!content && !(content = form_read(subject->form, &fields))) {
        return NULL;
    }
    PyObject *values[] = {Py_NewRef(performatives[message->performative]),
                          content,
                          read_name(message->sender, known),
                          read_name(message->receiver, known),
                          message->conversation ? PyUnicode_FromString(message->conversation) : Py_NewRef(Py_None),
                          message->in_reply_to ? PyLong_FromLongLong(message->in_reply_to) : Py_NewRef(Py_None),
                          PyLong_FromLongLong(message->id),
                          PyLong_FromLongLong(message->tick),
                          PyLong_FromLongLong(message->round),
                          message->protocol ? PyUnicode_FromString(message->protocol) : Py_NewRef(Py_None),
                          message->reply_by ? PyLong_FromLongLong(message->reply_by) : Py_NewRef(Py_None)};
    PyObject *spare = self->spare;
    self->spare = NULL;
    return form_build(self->message_form, spare, values);
}

void mail_release(mail_t *self, PyObject *message)
{
    if (Py_REFCNT(message) == 1 && !self->spare) {
        self->spare = message;
    } else {
        Py_DECREF(message);
    }
}

/* It takes over the reference to `item`, which may be NULL. */
static bool set_key(PyObject *frame, const char *key, PyObject *item)
{
    bool is_set = item && PyDict_SetItemString(frame, key, item) == 0;
    Py_XDECREF(item);
    return is_set;
}

PyObject *mail_frame(const message_t *message, arena_t *arena)
{
    value_t fields = message_fields(arena, message);
    PyObject *frame =
        Py_BuildValue("{sLsLsLsOssssszsNsssN}", "id", message->id, "tick", message->tick, "round", message->round,
                      "performative", performatives[message->performative], "sender", message->sender, "receiver",
                      message->receiver, "conversation", message->conversation, "in_reply_to",
                      message->in_reply_to ? PyLong_FromLongLong(message->in_reply_to) : Py_NewRef(Py_None), "subject",
                      message->subject, "content", values_to_python(&fields));
    if (frame && ((message->protocol && !set_key(frame, "protocol", PyUnicode_FromString(message->protocol))) ||
                  (message->reply_by && !set_key(frame, "reply_by", PyLong_FromLongLong(message->reply_by))))) {
        Py_CLEAR(frame);
    }
    return frame;
}

/* Borrowed. */
static PyObject *find_writer(mail_t *self, PyObject *content)
{
    PyObject *writer = PyDict_GetItem(self->writers, (PyObject *)Py_TYPE(content));
    if (writer) {
        return writer;
    }
    writer = PyObject_CallMethod((PyObject *)self, "writer", "(O)", content);
    bool is_kept = writer && PyDict_SetItem(self->writers, (PyObject *)Py_TYPE(content), writer) == 0;
    Py_XDECREF(writer);
    return is_kept ? writer : NULL;
}

static bool reject_content(mail_t *self, PyObject *content, const problem_t *problem)
{
    Py_XDECREF(PyObject_CallMethod((PyObject *)self, "reject", "Os", content, problem->text));
    return false;
}

bool mail_write(mail_t *self, PyObject *content, arena_t *arena, message_t *draft)
{
    PyObject *writer = find_writer(self, content);
    if (!writer) {
        return false;
    }
    const form_t *form = (form_t *)PyTuple_GetItem(writer, 0);
    PyObject *capsule = PyTuple_GetItem(writer, 2);
    const type_t *type = capsule == Py_None ? NULL : PyCapsule_GetPointer(capsule, NULL);
    draft->subject = PyBytes_AsString(PyTuple_GetItem(writer, 1));
    draft->content = (content_t){type, type ? form_write_struct(form, arena, content, type) : NULL};
    if (draft->content.data) {
        return true;
    }
    if (!form_write(form, arena, content, &draft->fields)) {
        return false;
    }
    if (!type) {
        return true;
    }
    problem_t problem;
    draft->content = (content_t){type, bind_checked(arena, type, &draft->fields, type->name, &problem)};
    draft->fields = (value_t){0};
    return draft->content.data || reject_content(self, content, &problem);
}

static bool read_performative(PyObject *word, performative_t *out)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < PERFORMATIVE_COUNT; i++) {
            if (pass == 0 ? word == performatives[i]
                          : PyUnicode_Check(word) && PyUnicode_Compare(word, performatives[i]) == 0) {
                *out = (performative_t)i;
                return true;
            }
        }
    }
    PyObject *check = native_import("muster.message", "check_performative");
    Py_XDECREF(check ? PyObject_CallFunctionObjArgs(check, word, NULL) : NULL);
    Py_XDECREF(check);
    return false;
}

static bool read_part(PyObject *object, const char *what, value_kind_t kind, arena_t *arena, value_t *out)
{
    if (!values_from_python(arena, object, what, out)) {
        return false;
    }
    if (out->kind != kind) {
        PyErr_Format(PyExc_TypeError, "a message's %s is %s, not %R", what,
                     kind == VALUE_STRING            ? "a string"
                     : strcmp(what, "reply_by") == 0 ? "a tick"
                                                     : "an id",
                     object);
    }
    return out->kind == kind;
}

bool mail_address(PyObject *performative, PyObject *receiver, PyObject *conversation, PyObject *in_reply_to,
                  arena_t *arena, message_t *draft)
{
    value_t to = {.text = ENVIRONMENT_NAME}, within = {0}, answered = {0};
    bool is_read =
        read_performative(performative, &draft->performative) &&
        (receiver == environment || read_part(receiver, "receiver", VALUE_STRING, arena, &to)) &&
        (!conversation || conversation == Py_None ||
         read_part(conversation, "conversation", VALUE_STRING, arena, &within)) &&
        (!in_reply_to || in_reply_to == Py_None || read_part(in_reply_to, "in_reply_to", VALUE_INT, arena, &answered));
    draft->receiver = to.text;
    draft->conversation = within.text;
    draft->in_reply_to = answered.integer;
    return is_read;
}

bool mail_set_protocol(PyObject *protocol, PyObject *reply_by, arena_t *arena, message_t *draft)
{
    value_t name = {0}, tick = {0};
    bool is_read = (!protocol || protocol == Py_None || read_part(protocol, "protocol", VALUE_STRING, arena, &name)) &&
                   (!reply_by || reply_by == Py_None || read_part(reply_by, "reply_by", VALUE_INT, arena, &tick));
    draft->protocol = name.text;
    draft->reply_by = tick.integer;
    return is_read;
}

bool mail_address_reply(PyObject *message, PyObject *performative, arena_t *arena, message_t *draft)
{
    PyObject *sender = PyObject_GetAttr(message, sender_name);
    PyObject *conversation = sender ? PyObject_GetAttr(message, conversation_name) : NULL;
    PyObject *id = conversation ? PyObject_GetAttr(message, id_name) : NULL;
    PyObject *protocol = id ? PyObject_GetAttr(message, protocol_name) : NULL;
    bool is_read = protocol && mail_address(performative, sender, conversation, id, arena, draft) &&
                   mail_set_protocol(protocol, NULL, arena, draft);
    Py_XDECREF(protocol);
    Py_XDECREF(sender);
    Py_XDECREF(conversation);
    Py_XDECREF(id);
    return is_read;
}

/* Mail(the form of a Message). Calling it again forgets what it has learnt. */
static int initialise(mail_t *self, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *form = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", form_type, &form)) {
        return -1;
    }
    self->subjects = NULL;
    arena_reset(&self->arena);
    native_replace((PyObject **)&self->message_form, Py_NewRef(form));
    native_replace(&self->writers, PyDict_New());
    native_replace(&self->kept, PyList_New(0));
    return self->writers && self->kept ? 0 : -1;
}

static int traverse(mail_t *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->writers);
    Py_VISIT(self->kept);
    Py_VISIT(self->spare);
    Py_VISIT(self->message_form);
    return 0;
}

static void destroy(mail_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->writers);
    Py_XDECREF(self->kept);
    Py_XDECREF(self->spare);
    Py_XDECREF((PyObject *)self->message_form);
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool mail_add(PyObject *module)
{
    static PyType_Slot slots[] = {{Py_tp_init, initialise}, {Py_tp_traverse, traverse}, {Py_tp_dealloc, destroy}, {0}};
    static PyType_Spec spec = {"muster._native.Mail", sizeof(mail_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, slots};
    for (size_t i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (!(performatives[i] = PyUnicode_InternFromString(performative_name((performative_t)i)))) {
            return false;
        }
    }
    return (environment = PyUnicode_InternFromString(ENVIRONMENT_NAME)) &&
           (sender_name = PyUnicode_InternFromString("sender")) &&
           (conversation_name = PyUnicode_InternFromString("conversation")) &&
           (protocol_name = PyUnicode_InternFromString("protocol")) && (id_name = PyUnicode_InternFromString("id")) &&
           (mail_type = native_add_type(module, &spec));
}
