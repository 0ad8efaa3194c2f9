#include "vocabulary.h"

PyTypeObject *vocabulary_type;

/* Vocabulary(name, the text of an ontology file) */
static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    const char *name = NULL, *text = NULL;
    vocabulary_object_t *self =
        PyArg_ParseTuple(arguments, "ss", &name, &text) ? (vocabulary_object_t *)native_allocate(type) : NULL;
    if (!self) {
        return NULL;
    }
    problem_t problem;
    file_t file = {arena_string(&self->arena, name), bytes_of_string(arena_string(&self->arena, text))};
    if (!(self->vocabulary = muster_read_vocabulary(&self->arena, file, &problem))) {
        Py_DECREF(self);
        return native_raise(&problem);
    }
    return (PyObject *)self;
}

static void release_owner(PyObject *capsule)
{
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

static PyObject *wrap(PyObject *owner, const type_t *type)
{
    PyObject *capsule = PyCapsule_New((void *)type, NULL, release_owner);
    if (capsule) {
        PyCapsule_SetContext(capsule, Py_NewRef(owner));
    }
    return capsule;
}

/* Each of its types and of the core's, in a capsule, by name. */
static PyObject *list_types(vocabulary_object_t *self, PyObject *unused)
{
    (void)unused;
    const vocabulary_t *both[] = {&core_vocabulary, self->vocabulary};
    PyObject *types = PyDict_New();
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        for (size_t j = 0; types && j < both[i]->count; j++) {
            PyObject *capsule = wrap((PyObject *)self, both[i]->types[j]);
            if (!capsule || PyDict_SetItemString(types, both[i]->types[j]->name, capsule) != 0) {
                Py_CLEAR(types);
            }
            Py_XDECREF(capsule);
        }
    }
    return types;
}

static void destroy(vocabulary_object_t *self)
{
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool vocabulary_add(PyObject *module)
{
    static PyMethodDef methods[] = {{"types", NATIVE_METHOD(list_types), METH_NOARGS}, {0}};
    static PyType_Slot slots[] = {{Py_tp_new, create}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Vocabulary", sizeof(vocabulary_object_t), 0, Py_TPFLAGS_DEFAULT, slots};
    return (vocabulary_type = native_add_type(module, &spec)) != NULL;
}
