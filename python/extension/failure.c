#include "failure.h"

bool failure_report(PyObject *owner, PyObject *agent, int64_t tick, problem_t *problem)
{
    PyObject *type = NULL, *error = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) {
        PyException_SetTraceback(error, traceback);
    }
    PyObject *line =
        error ? PyObject_CallMethod(owner, "fail", "OOL", error, agent ? agent : Py_None, (long long)tick) : NULL;
    PyObject *encoded = line ? PyUnicode_AsEncodedString(line, "utf-8", "backslashreplace") : NULL;
    problem_write(problem, "%s", encoded ? PyBytes_AsString(encoded) : "an exception could not be reported");
    if (PyErr_Occurred()) {
        PyErr_WriteUnraisable(owner);
    }
    Py_XDECREF(encoded);
    Py_XDECREF(line);
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    return false;
}
