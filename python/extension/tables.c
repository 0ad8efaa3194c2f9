#include "tables.h"

#include "values.h"

#include <muster/clock.h>

/* How long a reading keeps Python from its signals, unless one tick takes longer. */
static const double slice_s = 0.05;

static PyObject *list_columns(muster_table_t *table)
{
    Py_ssize_t rows = (Py_ssize_t)muster_table_row_count(table);
    size_t count = muster_table_column_count(table);
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        muster_column_t column = muster_table_column(table, i);
        PyObject *item =
            Py_BuildValue("NiNy#y#", PyUnicode_DecodeUTF8(column.name, (Py_ssize_t)strlen(column.name), "replace"),
                          (int)column.kind, PyBool_FromLong(column.is_optional), (const char *)column.kinds, rows,
                          (const char *)column.cells, rows * (Py_ssize_t)sizeof *column.cells);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

/* None of the values can be in a cycle, so the collector would search them again and again for nothing. */
static PyObject *list_values(const muster_table_t *table)
{
    size_t count = muster_table_code_count(table);
    PyObject *list = PyList_New((Py_ssize_t)count);
    arena_t arena = {0};
    int was_collecting = PyGC_Disable();
    for (size_t i = 0; list && i < count; i++) {
        value_t value;
        problem_t problem;
        PyObject *item = muster_table_decode(table, (int64_t)i, &arena, &value, &problem) ? values_to_python(&value)
                                                                                          : native_raise(&problem);
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) {
            Py_CLEAR(list);
        }
        arena_reset(&arena);
    }
    if (was_collecting) {
        PyGC_Enable();
    }
    arena_release(&arena);
    return list;
}

PyObject *tables_to_python(muster_table_t *table)
{
    PyObject *columns = list_columns(table);
    PyObject *values = columns ? list_values(table) : NULL;
    PyObject *both = values ? PyTuple_Pack(2, columns, values) : NULL;
    Py_XDECREF(columns);
    Py_XDECREF(values);
    return both;
}

const char **tables_list_texts(arena_t *arena, PyObject *tuple)
{
    const char **texts = ARENA_NEW(arena, const char *, (size_t)PyTuple_Size(tuple) + 1);
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &texts[i])) {
            return NULL;
        }
    }
    return texts;
}

static muster_trace_t *open_trace(const char *path)
{
    problem_t problem;
    PyThreadState *thread = PyEval_SaveThread();
    muster_trace_t *trace = muster_trace_open(path, &problem);
    PyEval_RestoreThread(thread);
    if (!trace) {
        native_raise(&problem);
    }
    return trace;
}

static PyObject *describe_trace(PyObject *module, PyObject *encoded)
{
    (void)module;
    const char *path = NULL;
    muster_trace_t *trace = PyArg_Parse(encoded, "y", &path) ? open_trace(path) : NULL;
    if (!trace) {
        return NULL;
    }
    muster_trace_facts_t facts = muster_trace_facts(trace);
    PyObject *result = Py_BuildValue("sLLLz", facts.world, (long long)facts.seed, (long long)facts.first_tick,
                                     (long long)facts.last_tick, facts.cut);
    muster_trace_close(&trace);
    return result;
}

static bool read_all(muster_trace_t *trace, muster_table_t *table, const muster_selection_t *selection)
{
    problem_t problem;
    bool is_read = muster_trace_select(trace, table, selection, &problem);
    for (bool is_over = false; is_read && !is_over;) {
        PyThreadState *thread = PyEval_SaveThread();
        for (double until = clock_now() + slice_s; is_read && !is_over && clock_now() < until;) {
            is_read = muster_trace_read(trace, &is_over, &problem);
        }
        PyEval_RestoreThread(thread);
        if (PyErr_CheckSignals() != 0) {
            return false;
        }
    }
    return is_read || native_raise(&problem);
}

static PyObject *read_trace(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path = NULL;
    unsigned kind = 0;
    long long ticks[3] = {0};
    PyObject *agents = NULL;
    PyObject *subjects = NULL;
    if (!PyArg_ParseTuple(arguments, "yI(LLL)O!O!", &path, &kind, &ticks[0], &ticks[1], &ticks[2], &PyTuple_Type,
                          &agents, &PyTuple_Type, &subjects)) {
        return NULL;
    }
    if (kind > MUSTER_METRICS) {
        return native_fail("there is no such table");
    }
    arena_t arena = {0};
    muster_selection_t selection = {ticks[0], ticks[1], ticks[2], tables_list_texts(&arena, agents)};
    selection.subjects = selection.agents ? tables_list_texts(&arena, subjects) : NULL;
    muster_trace_t *trace = selection.subjects ? open_trace(path) : NULL;
    muster_table_t *table = muster_table_new((muster_table_kind_t)kind);
    PyObject *read = trace && read_all(trace, table, &selection) ? tables_to_python(table) : NULL;
    PyObject *result = read ? Py_BuildValue("Nz", read, muster_trace_facts(trace).fault) : NULL;
    muster_table_destroy(&table);
    muster_trace_close(&trace);
    arena_release(&arena);
    return result;
}

bool tables_add(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"describe_trace", describe_trace, METH_O}, {"read_trace", read_trace, METH_VARARGS}, {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
