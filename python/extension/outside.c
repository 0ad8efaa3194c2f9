#include "outside.h"

#include "user_call.h"
#include "values.h"

#include <muster/secrets.h>

/* Clears the exception. */
static const char *take_exception(arena_t *arena)
{
    PyObject *type = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    PyObject *words = error ? PyObject_Str(error) : NULL;
    const char *text = words ? PyUnicode_AsUTF8AndSize(words, NULL) : NULL;
    text = arena_string(arena, text ? text : "an exception");
    PyErr_Clear();
    Py_XDECREF(words);
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    return text;
}

void *outside_open(void *given, const value_t *memory, const char *key, problem_t *problem)
{
    agent_t *agent = given;
    PyGILState_STATE gil = PyGILState_Ensure();
    const value_t *agenda = value_get(memory, AGENDA_KEY);
    PyObject *live = runtime_live_of(agent);
    PyObject *call =
        live ? PyObject_CallMethod((PyObject *)agent->group->runtime, "open_call", "OOONs", agent->name,
                                   agent->group->welcome, live, agenda ? values_to_python(agenda) : PyDict_New(), key)
             : NULL;
    if (!call) {
        arena_t arena = {0};
        problem_set(problem, "%s", take_exception(&arena));
        arena_release(&arena);
    }
    PyGILState_Release(gil);
    return call;
}

bool outside_run(void *call, arena_t *arena, value_t *value, const char **type, const char **text)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    user_call_set_outside(true);
    PyObject *outcome = PyObject_CallMethod(call, "run", NULL);
    PyObject *result = NULL;
    int has_returned = 0;
    bool is_read = outcome && PyArg_ParseTuple(outcome, "pOs", &has_returned, &result, text) &&
                   values_from_python(arena, result, "its result", value);
    *text = is_read ? arena_string(arena, *text) : take_exception(arena);
    *type = is_read && !has_returned ? value->text : "bad-result";
    Py_XDECREF(outcome);
    user_call_set_outside(false);
    PyGILState_Release(gil);
    return is_read && has_returned;
}

void outside_close(void *call)
{
    if (Py_IsInitialized()) {
        PyGILState_STATE gil = PyGILState_Ensure();
        Py_DECREF((PyObject *)call);
        PyGILState_Release(gil);
    }
}

void outside_wait(void (*block)(void *), void *context)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    PyThreadState *thread = PyEval_SaveThread();
    block(context);
    PyEval_RestoreThread(thread);
    PyGILState_Release(gil);
}

static PyObject *hide_secrets(PyObject *module, PyObject *given)
{
    (void)module;
    const char *text = PyUnicode_AsUTF8AndSize(given, NULL);
    arena_t arena = {0};
    PyObject *hidden = text ? PyUnicode_FromString(muster_hide_secrets_in_text(&arena, text)) : NULL;
    arena_release(&arena);
    return hidden;
}

bool outside_add(PyObject *module)
{
    static PyMethodDef functions[] = {{"hide_secrets", hide_secrets, METH_O}, {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
