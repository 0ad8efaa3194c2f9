#include "runtime.h"

#include "failure.h"
#include "outside.h"
#include "play.h"
#include "values.h"

#include <stdlib.h>

PyTypeObject *runtime_type;

static runtime_t *runtime_of(const muster_role_t *role)
{
    return (runtime_t *)((char *)role - offsetof(runtime_t, table));
}

static bool learn(const muster_role_t *role, const value_t *concepts, problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *runtime = (PyObject *)runtime_of(role);
    PyObject *result = PyObject_CallMethod(runtime, "learn", "(N)", values_to_python(concepts));
    bool is_learnt = result || failure_report(runtime, NULL, 0, problem);
    Py_XDECREF(result);
    PyGILState_Release(gil);
    return is_learnt;
}

static void close_group(void *given)
{
    group_t *group = given;
    PyGILState_STATE gil = PyGILState_Ensure();
    Py_XDECREF(group->welcome);
    Py_XDECREF(group->config);
    Py_XDECREF(group->config_dict);
    Py_XDECREF(group->originals);
    PyGILState_Release(gil);
    free(group);
}

group_t *runtime_new_group(runtime_t *runtime, PyObject *welcome)
{
    group_t *group = alloc_zeroed(1, sizeof *group);
    *group = (group_t){runtime, welcome};
    group->originals = welcome ? PyObject_GetAttrString(welcome, "originals") : NULL;
    PyObject *configures = group->originals ? PyObject_GetAttrString((PyObject *)runtime, "configures") : NULL;
    group->has_configure = configures == Py_True;
    Py_XDECREF(configures);
    if (!configures) {
        close_group(group);
        return NULL;
    }
    return group;
}

/* A team's members can change in every tick, so they stay encoded as text until an agent asks for them. */
static PyObject *list_teammates(const wire_welcome_t *welcome)
{
    buffer_t text = {0};
    for (const wire_teammate_t *each = welcome->teammates.items;
         each && each < welcome->teammates.items + welcome->teammates.count; each++) {
        buffer_append(&text, each->name, strlen(each->name) + 1);
        buffer_append(&text, each->role, strlen(each->role) + 1);
    }
    PyObject *listed = PyUnicode_FromStringAndSize(buffer_text(&text), (Py_ssize_t)text.size);
    buffer_release(&text);
    return listed;
}

static void *open_group(const muster_role_t *role, const wire_welcome_t *welcome, problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    runtime_t *runtime = runtime_of(role);
    PyObject *frame =
        Py_BuildValue("{ssszsssdsNsNsNsO}", "role", welcome->role, "team", welcome->team, "world", welcome->world,
                      "tick_rate", welcome->tick_rate, "teammates", list_teammates(welcome), "settings",
                      values_to_python(&welcome->settings), "own_settings", values_to_python(&welcome->own_settings),
                      "is_shared", welcome->has_agents ? Py_True : Py_False);
    group_t *group = runtime_new_group(runtime, PyObject_CallMethod((PyObject *)runtime, "welcome", "(N)", frame));
    if (!group) {
        failure_report((PyObject *)runtime, NULL, 0, problem);
    }
    PyGILState_Release(gil);
    return group;
}

static void *open_agent(void *group, const char *name, problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *own = PyUnicode_FromString(name);
    agent_t *agent = own ? alloc_zeroed(1, sizeof *agent) : NULL;
    if (agent) {
        *agent = (agent_t){group, own};
    } else {
        failure_report((PyObject *)((group_t *)group)->runtime, NULL, 0, problem);
    }
    PyGILState_Release(gil);
    return agent;
}

static void close_agent(void *given)
{
    agent_t *agent = given;
    PyGILState_STATE gil = PyGILState_Ensure();
    if (agent->live && PyDict_Size(agent->live) > 0 && !PyErr_Occurred()) {
        Py_XDECREF(PyObject_CallMethod(agent->runtime, "rest", "OO", agent->name, agent->live));
        PyErr_Clear();
    }
    Py_XDECREF(agent->live);
    Py_XDECREF(agent->runtime);
    Py_DECREF(agent->name);
    Py_XDECREF(agent->cache);
    Py_XDECREF(agent->generators);
    PyGILState_Release(gil);
    free(agent);
}

static bool play(void *given, muster_script_turn_t *turn, problem_t *problem)
{
    agent_t *agent = given;
    PyGILState_STATE gil = PyGILState_Ensure();
    bool is_played =
        play_turn(agent, turn) || failure_report((PyObject *)agent->group->runtime, agent->name, turn->tick, problem);
    PyGILState_Release(gil);
    return is_played;
}

static bool check(const muster_role_t *role, problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *runtime = (PyObject *)runtime_of(role);
    PyObject *result = PyObject_CallMethod(runtime, "check", NULL);
    bool is_sound = result || failure_report(runtime, NULL, 0, problem);
    Py_XDECREF(result);
    PyGILState_Release(gil);
    return is_sound;
}

const muster_script_t runtime_script = {learn, open_group,   close_group, open_agent,    close_agent, play,
                                        check, outside_open, outside_run, outside_close, outside_wait};

/* Runtime(mail, turn_class, memory_form, memory_class, starts, acts, topics) */
static int initialise(runtime_t *self, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    if (!PyArg_ParseTuple(arguments, "O!O!O!OO!O!O!", mail_type, &self->mail, &PyType_Type, &self->turn_class,
                          form_type, &self->memory, &self->memory_class, &PyList_Type, &self->starts, &PyList_Type,
                          &self->acts, &PyList_Type, &self->topics)) {
        return -1;
    }
    self->table.script = &runtime_script;
    native_replace(&self->parts, Py_NewRef(arguments));
    return 0;
}

/* Other threads of the program go on while it waits for a turn. */
static PyObject *serve(runtime_t *self, PyObject *unused)
{
    (void)unused;
    PyThreadState *thread = PyEval_SaveThread();
    int status = muster_main(&self->table);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

static int traverse(runtime_t *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->parts);
    return 0;
}

/* The memory's form holds methods of this runtime. */
static int clear(runtime_t *self)
{
    Py_CLEAR(self->parts);
    return 0;
}

static void destroy(runtime_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->parts);
    native_free((PyObject *)self);
}

bool runtime_add(PyObject *module)
{
    static PyMethodDef methods[] = {{"serve", NATIVE_METHOD(serve), METH_NOARGS}, {0}};
    static PyMemberDef members[] = {{"is_playing", T_BOOL, offsetof(runtime_t, is_playing), READONLY}, {0}};
    static PyType_Slot slots[] = {{Py_tp_init, initialise},
                                  {Py_tp_traverse, traverse},
                                  {Py_tp_clear, clear},
                                  {Py_tp_dealloc, destroy},
                                  {Py_tp_methods, methods},
                                  {Py_tp_members, members},
                                  {0}};
    static PyType_Spec spec = {"muster._native.Runtime", sizeof(runtime_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, slots};
    return (runtime_type = native_add_type(module, &spec)) != NULL;
}
