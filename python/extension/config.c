#include "config.h"

/* `original` is a dict of immutable values. */
static bool is_untouched(PyObject *settings, PyObject *original)
{
    if (Py_REFCNT(settings) != 1) {
        return false;
    }
    PyObject *values = PyDict_CheckExact(settings) ? Py_NewRef(settings) : PyObject_GenericGetDict(settings, NULL);
    bool is_same = values && PyDict_Size(values) == PyDict_Size(original);
    PyObject *keys[2], *items[2];
    for (Py_ssize_t places[2] = {0}; is_same && PyDict_Next(values, &places[0], &keys[0], &items[0]);) {
        is_same = PyDict_Next(original, &places[1], &keys[1], &items[1]) && keys[0] == keys[1] && items[0] == items[1];
    }
    PyErr_Clear();
    Py_XDECREF(values);
    return is_same;
}

static bool tidy(const group_t *group)
{
    PyObject *field = NULL;
    PyObject *original = NULL;
    for (Py_ssize_t place = 0; PyDict_Next(group->originals, &place, &field, &original);) {
        PyObject *copy = PyDict_GetItem(group->config_dict, field);
        if (copy && (original == Py_None || !is_untouched(copy, original)) &&
            PyDict_DelItem(group->config_dict, field) != 0) {
            return false;
        }
    }
    return true;
}

PyObject *config_for(const agent_t *agent)
{
    static PyObject *name_key;
    group_t *group = agent->group;
    if (!name_key && !(name_key = PyUnicode_InternFromString("name"))) {
        return NULL;
    }
    if (group->config && Py_REFCNT(group->config) == 1 && Py_REFCNT(group->config_dict) == 2) {
        return tidy(group) && PyDict_SetItem(group->config_dict, name_key, agent->name) == 0 ? Py_NewRef(group->config)
                                                                                             : NULL;
    }
    PyObject *config = PyObject_CallMethod(group->welcome, "config_of", "O", agent->name);
    PyObject *dict = config ? PyObject_GenericGetDict(config, NULL) : NULL;
    if (!dict) {
        Py_XDECREF(config);
        return NULL;
    }
    native_replace(&group->config_dict, dict);
    native_replace(&group->config, Py_NewRef(config));
    return config;
}
