#include "user_call.h"

static _Thread_local user_call_t *current;
static _Thread_local bool is_outside; /* the thread runs an outside call */
static user_call_t *latest;           /* of any thread, for those that the user's code has started */
static uint64_t count;
static PyObject *watcher;

bool user_call_begin(user_call_t *self)
{
    self->serial = ++count;
    self->outer = current;
    latest = current = self;
    PyObject *result = watcher ? PyObject_CallNoArgs(watcher) : NULL;
    Py_XDECREF(result);
    return result || !watcher;
}

void user_call_end(user_call_t *self)
{
    latest = current = self->outer;
}

random_t *user_call_random(const char *what)
{
    if (!current || !current->random) {
        native_fail("%s draws from the run's random numbers, so it works only in a world's setup(), sense(), "
                    "handlers and step()",
                    what);
        return NULL;
    }
    return current->random;
}

static const user_call_t *seen(void)
{
    return current || is_outside ? current : latest;
}

void user_call_set_outside(bool is_so)
{
    is_outside = is_so;
}

static PyObject *is_outside_call(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyBool_FromLong(is_outside && !current);
}

static PyObject *is_call_under_way(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyBool_FromLong(latest != NULL);
}

static PyObject *serial(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyLong_FromUnsignedLongLong(seen() ? seen()->serial : 0);
}

static PyObject *key(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return PyLong_FromUnsignedLongLong(seen() && seen()->random ? seen()->random->key : 0);
}

static PyObject *agent(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return Py_NewRef(seen() && seen()->agent ? seen()->agent : Py_None);
}

static PyObject *watch(PyObject *module, PyObject *function)
{
    (void)module;
    native_replace(&watcher, function == Py_None ? NULL : Py_NewRef(function));
    Py_RETURN_NONE;
}

/* call_with_key(key, function) */
static PyObject *call(PyObject *module, PyObject *arguments)
{
    (void)module;
    unsigned long long given = 0;
    PyObject *function = NULL;
    if (!PyArg_ParseTuple(arguments, "KO", &given, &function)) {
        return NULL;
    }
    user_call_t own = {&(random_t){.key = given}, current ? current->agent : NULL};
    PyObject *result = user_call_begin(&own) ? PyObject_CallNoArgs(function) : NULL;
    user_call_end(&own);
    return result;
}

bool user_call_add(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"call_serial", serial, METH_NOARGS},
        {"call_key", key, METH_NOARGS},
        {"call_agent", agent, METH_NOARGS},
        {"watch_calls", watch, METH_O},
        {"call_with_key", call, METH_VARARGS},
        {"is_outside_call", is_outside_call, METH_NOARGS},
        {"is_call_under_way", is_call_under_way, METH_NOARGS},
        {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
