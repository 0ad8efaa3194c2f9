#include "language.h"

#include "failure.h"
#include "model.h"
#include "runtime.h"

#include <dlfcn.h>

typedef struct {
    PyObject ob_base;
    muster_language_t table;
    PyObject *parts; /* owns what `world` and `players` point at */
    const world_t *world;
    const char *text;
    muster_engine_player_t *players;
    bool runs_python;
    arena_t arena;
} language_t;

static PyTypeObject *language_type;

/* Takes what a method of the language has found, which that keeps alive. NULL for None, and after an exception. */
static void *borrow(language_t *self, PyObject *found, problem_t *problem)
{
    if (!found) {
        failure_report((PyObject *)self, NULL, 0, problem);
    }
    Py_XDECREF(found);
    self->runs_python = self->runs_python || (found && found != Py_None);
    return found == Py_None ? NULL : found;
}

static const world_t *load_world(void *context, const char *path, problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    model_t *model =
        borrow(context, PyObject_CallMethod(context, "load_world", "(N)", PyUnicode_DecodeFSDefault(path)), problem);
    PyGILState_Release(gil);
    return model ? &model->table : NULL;
}

static PyObject *list_command(const agent_entry_t *entry)
{
    PyObject *words = PyTuple_New((Py_ssize_t)entry->command.count);
    for (size_t i = 0; words && i < entry->command.count; i++) {
        PyObject *word = PyUnicode_DecodeFSDefault(entry->command.items[i]);
        if (!word || PyTuple_SetItem(words, (Py_ssize_t)i, word) != 0) {
            Py_CLEAR(words);
        }
    }
    return words;
}

static const muster_role_t *find_role(void *context, const agent_entry_t *entry, const char *folder, int64_t seed,
                                      problem_t *problem)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    runtime_t *runtime = borrow(context,
                                PyObject_CallMethod(context, "find_role", "sNNL", entry->role, list_command(entry),
                                                    PyUnicode_DecodeFSDefault(folder), (long long)seed),
                                problem);
    PyGILState_Release(gil);
    return runtime ? &runtime->table : NULL;
}

bool language_fill_options(PyObject *language, muster_engine_options_t *options)
{
    if (!PyObject_TypeCheck(language, language_type)) {
        return native_fail("an engine needs a Language");
    }
    language_t *self = (language_t *)language;
    options->language = &self->table;
    options->world = self->world;
    options->text = self->text;
    options->players = self->players;
    return true;
}

bool language_runs_python(PyObject *language)
{
    return ((language_t *)language)->runs_python;
}

PyObject *language_raise(PyObject *language, const problem_t *problem)
{
    Py_XDECREF(PyObject_CallMethod(language, "raise_failure", "(N)",
                                   PyUnicode_DecodeUTF8(problem->text, (Py_ssize_t)strlen(problem->text), "replace")));
    return NULL;
}

static bool read_players(language_t *self, PyObject *players)
{
    self->players = ARENA_NEW(&self->arena, muster_engine_player_t, (size_t)Py_SIZE(players) + 1);
    for (Py_ssize_t i = 0; i < Py_SIZE(players); i++) {
        PyObject *runtime = NULL;
        if (!PyArg_ParseTuple(PyTuple_GetItem(players, i), "sO", &self->players[i].agents, &runtime)) {
            return false;
        }
        if (PyObject_TypeCheck(runtime, runtime_type)) {
            self->players[i].role = &((runtime_t *)runtime)->table;
            self->runs_python = true;
        }
    }
    return true;
}

/* Language(model or None, the scenario's text or None, ((agents, runtime or None), ...)) */
static int initialise(language_t *self, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *model = NULL, *players = NULL;
    native_replace(&self->parts, Py_NewRef(arguments));
    if (!PyArg_ParseTuple(arguments, "OzO!", &model, &self->text, &PyTuple_Type, &players)) {
        return -1;
    }
    self->table = (muster_language_t){self, load_world, find_role};
    self->world = PyObject_TypeCheck(model, model_type) ? &((model_t *)model)->table : NULL;
    self->runs_python = self->world != NULL;
    return read_players(self, players) ? 0 : -1;
}

/* Does one of the environment program's jobs, and gives its exit status. The words are bytes. */
static PyObject *run_environment(language_t *self, PyObject *words)
{
    Py_ssize_t count = PyList_Size(words);
    char **all = ARENA_NEW(&self->arena, char *, (size_t)(count + 1));
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++) {
        const char *word = PyBytes_AsString(PyList_GetItem(words, i));
        all[i] = word ? arena_string(&self->arena, word) : NULL;
    }
    if (PyErr_Occurred()) {
        return NULL;
    }
    void *library =
        dlopen(arena_format(&self->arena, "%s/libexec/muster/environment.so", muster_prefix(&self->arena)), RTLD_NOW);
    __typeof__(muster_environment_main) *run = library ? dlsym(library, "muster_environment_main") : NULL;
    if (!run) {
        return native_fail("%s", dlerror());
    }
    PyThreadState *thread = PyEval_SaveThread();
    int status = run((int)count, all, &self->table);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

static int traverse(language_t *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->parts);
    return 0;
}

static void destroy(language_t *self)
{
    PyObject_GC_UnTrack(self);
    Py_XDECREF(self->parts);
    arena_release(&self->arena);
    native_free((PyObject *)self);
}

bool language_add(PyObject *module)
{
    static PyMethodDef methods[] = {{"run_environment", NATIVE_METHOD(run_environment), METH_O}, {0}};
    static PyType_Slot slots[] = {
        {Py_tp_init, initialise}, {Py_tp_traverse, traverse}, {Py_tp_dealloc, destroy}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec spec = {"muster._native.Language", sizeof(language_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_BASETYPE, slots};
    return (language_type = native_add_type(module, &spec)) != NULL;
}
