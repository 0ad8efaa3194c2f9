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

static PyObject *prefix(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    arena_t arena = {0};
    PyObject *path = PyUnicode_DecodeFSDefault(muster_prefix(&arena));
    arena_release(&arena);
    return path;
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {{"prefix", prefix, METH_NOARGS}, {0}};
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
