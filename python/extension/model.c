#include "model.h"

#include "vocabulary.h"
#include "world_calls.h"

PyTypeObject *model_type;

/* A percept may be any of the model's concepts, so this only stands for the subscription. */
static const type_t any_percept = {.kind = TYPE_RECORD, .name = "sense", .doc = "", .size = 1};
static const type_t *const topics[] = {&any_percept, NULL};

static world_role_t *list_roles(arena_t *arena, PyObject *names, bool senses)
{
    world_role_t *roles = ARENA_NEW(arena, world_role_t, (size_t)Py_SIZE(names) + 1);
    for (Py_ssize_t i = 0; i < Py_SIZE(names); i++) {
        const char *name = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(names, i), NULL);
        if (!name) {
            return NULL;
        }
        roles[i] = (world_role_t){arena_string(arena, name), .percept = senses ? &any_percept : NULL};
    }
    return roles;
}

/* Model(name, vocabulary, mail, roles, senses, finishes, activation, tick_rate, learning) */
static int initialise(model_t *self, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    vocabulary_object_t *vocabulary = NULL;
    PyObject *roles = NULL, *learning = NULL;
    int senses = 0, finishes = 0, activation = 0;
    world_t *table = &self->table;
    *table = world_calls;
    if (!PyArg_ParseTuple(arguments, "sO!O!O!ppidO!", &table->name, vocabulary_type, &vocabulary, mail_type,
                          &self->mail, &PyTuple_Type, &roles, &senses, &finishes, &activation, &table->tick_rate,
                          &PyFrozenSet_Type, &learning) ||
        !(table->roles = list_roles(&self->arena, roles, senses))) {
        return -1;
    }
    table->vocabulary = vocabulary->vocabulary;
    table->settings = vocabulary_find(table->vocabulary, "settings");
    table->stage.topics = topics;
    table->stage.finished = finishes ? table->stage.finished : NULL;
    table->stage.activation = (activation_t)activation;
    self->learning = world_learning_for(learning);
    table->stage.learning = PySet_Size(learning) > 0 ? &self->learning : NULL;
    native_replace(&self->parts, Py_NewRef(arguments));
    return 0;
}

static int traverse(model_t *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->parts);
    return 0;
}

static void destroy(model_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->parts);
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool model_add(PyObject *module)
{
    static PyType_Slot slots[] = {{Py_tp_init, initialise}, {Py_tp_traverse, traverse}, {Py_tp_dealloc, destroy}, {0}};
    static PyType_Spec spec = {"muster._native.Model", sizeof(model_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, slots};
    return (model_type = native_add_type(module, &spec)) != NULL;
}
