#include "batch.h"
#include "engine.h"
#include "language.h"
#include "maths.h"
#include "outside.h"
#include "random.h"
#include "rehearsal.h"
#include "space.h"
#include "state.h"
#include "tables.h"
#include "turn.h"
#include "user_call.h"
#include "vocabulary.h"
#include "world_run.h"

#include <muster/suggestion.h>

static PyObject *prefix(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    arena_t arena = {0};
    PyObject *path = PyUnicode_DecodeFSDefault(muster_prefix(&arena));
    arena_release(&arena);
    return path;
}

static PyObject *is_near_miss(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *word = NULL, *other = NULL;
    return PyArg_ParseTuple(arguments, "ss:is_near_miss", &word, &other)
               ? PyBool_FromLong(suggestion_is_near_miss(word, other))
               : NULL;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {
        {"prefix", prefix, METH_NOARGS}, {"is_near_miss", is_near_miss, METH_VARARGS}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "muster._native", NULL, -1, functions};
    static bool (*const parts[])(PyObject *) = {
        learning_batch_add, body_add,      engine_add,  form_add,       language_add,     mail_add,         model_add,
        random_add,         rehearsal_add, runtime_add, space_add,      state_spaces_add, state_writer_add, tables_add,
        turn_add,           user_call_add, outside_add, vocabulary_add, world_run_add,    maths_add,
    };
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < COUNT_OF(parts); i++) {
        if (!parts[i](module)) {
            Py_CLEAR(module);
        }
    }
    return module;
}
