#include "world_run.h"

#include "values.h"

#include <stdlib.h>

PyTypeObject *world_run_type;

static bool may_act(const world_run_t *self, const char *what)
{
    return self->call || native_fail("%s works only in the world's handlers and in step()", what);
}

static void tie(world_run_t *self, body_t *body, size_t agent)
{
    size_t known = self->capacity;
    if (agent >= known) {
        self->of_agent = alloc_reserve(self->of_agent, &self->capacity, agent + 1, sizeof(body_t *));
        memset(self->of_agent + known, 0, (self->capacity - known) * sizeof(body_t *));
    }
    body->agent = agent;
    native_replace((PyObject **)&self->of_agent[agent], Py_NewRef((PyObject *)body));
}

static body_t *as_body(PyObject *object)
{
    if (Py_TYPE(object) != body_type) {
        PyErr_Format(PyExc_TypeError, "expected a body, not %R", object);
        return NULL;
    }
    return (body_t *)object;
}

/* Ties a body to the agent of its name. */
static PyObject *bind(world_run_t *self, PyObject *object)
{
    body_t *body = as_body(object);
    const char *name = body ? PyUnicode_AsUTF8AndSize(body->name, NULL) : NULL;
    size_t agent = name && self->cast ? cast_index(self->cast, name) : NOBODY;
    if (agent == NOBODY || self->cast->actors[agent].is_removed) {
        return name ? native_fail("the body %s is no agent's", name) : NULL;
    }
    tie(self, body, agent);
    Py_RETURN_NONE;
}

/* (name, role, team) for each agent from an index on that has no body. */
static PyObject *list_bodiless(world_run_t *self, PyObject *first)
{
    PyObject *found = PyList_New(0);
    for (size_t i = PyLong_AsSize_t(first); found && self->cast && i < self->cast->count; i++) {
        const actor_t *actor = &self->cast->actors[i];
        if (actor->is_removed || world_run_body(self, i)) {
            continue;
        }
        PyObject *item = Py_BuildValue("ssz", actor->name, actor->entry->role, actor->entry->team);
        if (!item || PyList_Append(found, item) != 0) {
            Py_CLEAR(found);
        }
        Py_XDECREF(item);
    }
    return found;
}

/* Makes one more agent of an entry, and gives its name. */
static PyObject *spawn_agent(world_run_t *self, PyObject *entry)
{
    const char *name = PyUnicode_AsUTF8AndSize(entry, NULL);
    if (!name || !may_act(self, "after setup(), spawn()")) {
        return NULL;
    }
    if (!self->call->spawn) {
        return native_fail("sense() cannot spawn; do that in a handler or in step()");
    }
    size_t agent = world_spawn(self->call, name);
    return agent == NOBODY ? native_fail("the run has no room for another agent of %s (limits.agents)", name)
                           : PyUnicode_FromString(self->cast->actors[agent].name);
}

static PyObject *remove_agent(world_run_t *self, PyObject *object)
{
    body_t *body = as_body(object);
    if (!body || !may_act(self, "remove()")) {
        return NULL;
    }
    if (!self->call->remove) {
        return native_fail("sense() cannot remove a body; do that in a handler or in step()");
    }
    if (world_run_body(self, body->agent) != body) {
        return native_fail("that body is of another world");
    }
    size_t agent = body->agent;
    body->agent = NOBODY;
    body_remove(body);
    world_remove(self->call, agent);
    Py_RETURN_NONE;
}

static PyObject *post(world_run_t *self, PyObject *content, message_t *draft)
{
    if (!mail_write(self->model->mail, content, self->call->scratch, draft)) {
        return NULL;
    }
    const type_t *type = draft->content.type;
    if (!type) {
        return native_fail("the model has no concept \"%s\"; define or import its class at the top level",
                           draft->subject);
    }
    if (!type_carried_by(type, draft->performative)) {
        return native_fail("%s cannot carry \"%s\"; name it in that class's @muster.concept",
                           performative_name(draft->performative), type->name);
    }
    self->call->post(self->call->context, draft);
    Py_RETURN_NONE;
}

static PyObject *send(world_run_t *self, PyObject *arguments)
{
    PyObject *performative = NULL, *receiver = NULL, *content = NULL;
    message_t draft = {0};
    return PyArg_ParseTuple(arguments, "OOO", &performative, &receiver, &content) && may_act(self, "send()") &&
                   mail_address(performative, receiver, NULL, NULL, self->call->scratch, &draft)
               ? post(self, content, &draft)
               : NULL;
}

static PyObject *reply(world_run_t *self, PyObject *arguments)
{
    PyObject *message = NULL, *performative = NULL, *content = NULL;
    message_t draft = {0};
    return PyArg_ParseTuple(arguments, "OOO", &message, &performative, &content) && may_act(self, "reply()") &&
                   mail_address_reply(message, performative, self->call->scratch, &draft)
               ? post(self, content, &draft)
               : NULL;
}

/* keep(saved, metrics, is_finished): what the broker is told until the world next changes. */
static PyObject *keep(world_run_t *self, PyObject *arguments)
{
    PyObject *saved = NULL, *metrics = NULL;
    int is_finished = 0;
    if (!PyArg_ParseTuple(arguments, "SO!p", &saved, &PyDict_Type, &metrics, &is_finished)) {
        return NULL;
    }
    arena_reset(&self->arena);
    if (!values_from_python(&self->arena, metrics, "metrics", &self->metrics)) {
        self->metrics = value_map(NULL, 0);
        return NULL;
    }
    native_replace(&self->saved, Py_NewRef(saved));
    self->is_finished = is_finished;
    self->has_changed = false;
    Py_RETURN_NONE;
}

/* Run(model, world, sense) */
static int initialise(world_run_t *self, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *model = NULL, *world = NULL, *sense = NULL;
    if (!PyArg_ParseTuple(arguments, "O!OO", model_type, &model, &world, &sense)) {
        return -1;
    }
    native_replace((PyObject **)&self->model, Py_NewRef(model));
    native_replace(&self->world, Py_NewRef(world));
    native_replace(&self->sense, Py_NewRef(sense));
    native_replace(&self->saved, PyBytes_FromString(""));
    self->metrics = value_map(NULL, 0);
    return self->saved ? 0 : -1;
}

static int traverse(world_run_t *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->model);
    Py_VISIT(self->world);
    Py_VISIT(self->sense);
    Py_VISIT(self->learning);
    Py_VISIT(self->spaces);
    for (size_t i = 0; i < self->capacity; i++) {
        Py_VISIT(self->of_agent[i]);
    }
    return 0;
}

static void destroy(world_run_t *self)
{
    PyObject_GC_UnTrack(self);
    for (size_t i = 0; i < self->capacity; i++) {
        Py_XDECREF((PyObject *)self->of_agent[i]);
    }
    free(self->of_agent);
    Py_XDECREF((PyObject *)self->model);
    Py_XDECREF(self->world);
    Py_XDECREF(self->sense);
    Py_XDECREF(self->learning);
    Py_XDECREF(self->spaces);
    Py_XDECREF(self->saved);
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool world_run_add(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"bind", NATIVE_METHOD(bind), METH_O},
        {"list_bodiless", NATIVE_METHOD(list_bodiless), METH_O},
        {"spawn_agent", NATIVE_METHOD(spawn_agent), METH_O},
        {"remove_agent", NATIVE_METHOD(remove_agent), METH_O},
        {"send", NATIVE_METHOD(send), METH_VARARGS},
        {"reply", NATIVE_METHOD(reply), METH_VARARGS},
        {"keep", NATIVE_METHOD(keep), METH_VARARGS},
        {0},
    };
    static PyMemberDef members[] = {
        {"tick", T_LONGLONG, offsetof(world_run_t, tick)},
        {"world", T_OBJECT_EX, offsetof(world_run_t, world), READONLY},
        {"saved", T_OBJECT_EX, offsetof(world_run_t, saved), READONLY},
        {"learning", T_OBJECT_EX, offsetof(world_run_t, learning)},
        {"spaces", T_OBJECT_EX, offsetof(world_run_t, spaces)},
        {"is_looked_at", T_BOOL, offsetof(world_run_t, is_looked_at)},
        {"has_changed", T_BOOL, offsetof(world_run_t, has_changed), READONLY},
        {0},
    };
    static PyType_Slot slots[] = {{Py_tp_init, initialise}, {Py_tp_traverse, traverse}, {Py_tp_dealloc, destroy},
                                  {Py_tp_methods, methods}, {Py_tp_members, members},   {0}};
    static PyType_Spec spec = {"muster._native.Run", sizeof(world_run_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, slots};
    return (world_run_type = native_add_type(module, &spec)) != NULL;
}
