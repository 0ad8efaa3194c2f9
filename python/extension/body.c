#include "space.h"

PyTypeObject *body_type;

/* In Python: Body(name, role, team, slot, serial). */
static body_t *body_new(PyObject *name, PyObject *role, PyObject *team, size_t slot, int64_t serial)
{
    body_t *self = (body_t *)native_allocate(body_type);
    if (self) {
        self->name = Py_NewRef(name);
        self->role = Py_NewRef(role);
        self->team = Py_NewRef(team);
        self->slot = slot;
        self->serial = serial;
        self->agent = NOBODY;
    }
    return self;
}

bool body_prepare_spaces(body_t *self)
{
    if (!self->spaces) {
        self->spaces = PyList_New(0);
    }
    return self->spaces != NULL;
}

void body_remove(body_t *self)
{
    PyObject *spaces = self->spaces;
    self->spaces = NULL;
    self->is_removed = true;
    Py_INCREF((PyObject *)self);
    for (Py_ssize_t i = 0; spaces && i < PyList_Size(spaces); i++) {
        space_drop((space_t *)PyList_GetItem(spaces, i), self);
    }
    Py_XDECREF(spaces);
    Py_DECREF(self);
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    static char *names[] = {"name", "role", "team", "slot", "serial", NULL};
    PyObject *name = NULL, *role = NULL, *team = NULL;
    Py_ssize_t slot = 0;
    long long serial = 0;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "UOOnL:Body", names, &name, &role, &team, &slot, &serial)) {
        return NULL;
    }
    if (slot < 0 || slot >= SPACE_MAX_OCCUPANTS || serial < 0) {
        return PyErr_Format(PyExc_ValueError, "a body cannot have slot %zd and serial %lld", slot, serial);
    }
    return (PyObject *)body_new(name, role, team, (size_t)slot, serial);
}

static int traverse(body_t *self, visitproc visit, void *arg)
{
    Py_VISIT(self->attributes);
    Py_VISIT(self->role);
    Py_VISIT(self->team);
    Py_VISIT(self->spaces);
    Py_VISIT(Py_TYPE((PyObject *)self));
    return 0;
}

static int clear(body_t *self)
{
    Py_CLEAR(self->attributes);
    Py_CLEAR(self->spaces);
    return 0;
}

static void dealloc(body_t *self)
{
    PyObject_GC_UnTrack(self);
    clear(self);
    Py_XDECREF(self->name);
    Py_XDECREF(self->role);
    Py_XDECREF(self->team);
    native_free((PyObject *)self);
}

static Py_hash_t hash(body_t *self)
{
    return self->serial;
}

static PyObject *get_position(body_t *self, void *unused)
{
    (void)unused;
    if (!self->spaces || Py_SIZE(self->spaces) == 0) {
        Py_RETURN_NONE;
    }
    return space_position((space_t *)PyList_GetItem(self->spaces, 0), self);
}

static int set_position(body_t *self, PyObject *value, void *unused)
{
    (void)self, (void)value, (void)unused;
    PyErr_SetString(PyExc_AttributeError,
                    "a body's position cannot be assigned; use its space, as in self.grid.move(body, cell)");
    return -1;
}

static PyObject *describe(body_t *self)
{
    PyObject *position = get_position(self, NULL);
    if (!position) {
        return NULL;
    }
    PyObject *text = position == Py_None
                         ? PyUnicode_FromFormat("<Body %S%s>", self->name, self->is_removed ? ", removed" : "")
                         : PyUnicode_FromFormat("<Body %S at %R>", self->name, position);
    Py_DECREF(position);
    return text;
}

static PyObject *remove_body(PyObject *module, PyObject *arguments)
{
    (void)module;
    body_t *body = NULL;
    if (!PyArg_ParseTuple(arguments, "O!", body_type, &body)) {
        return NULL;
    }
    body_remove(body);
    Py_RETURN_NONE;
}

bool body_add(PyObject *module)
{
    static PyMemberDef members[] = {
        {"name", T_OBJECT_EX, offsetof(body_t, name), READONLY},
        {"role", T_OBJECT_EX, offsetof(body_t, role), READONLY},
        {"team", T_OBJECT_EX, offsetof(body_t, team), READONLY},
        {"slot", T_PYSSIZET, offsetof(body_t, slot), READONLY},
        {"serial", T_LONGLONG, offsetof(body_t, serial), READONLY},
        {"is_removed", T_BOOL, offsetof(body_t, is_removed), READONLY},
        {"__dictoffset__", T_PYSSIZET, offsetof(body_t, attributes), READONLY},
        {0},
    };
    static PyGetSetDef properties[] = {
        {"position", (getter)get_position, (setter)set_position, "Where it is in the first space that holds it."},
        {"__dict__", PyObject_GenericGetDict},
        {0},
    };
    static PyType_Slot slots[] = {
        {Py_tp_doc, "What a world keeps of one agent. World.spawn makes them, and they take any attributes."},
        {Py_tp_new, create},
        {Py_tp_traverse, traverse},
        {Py_tp_clear, clear},
        {Py_tp_dealloc, dealloc},
        {Py_tp_hash, hash},
        {Py_tp_repr, describe},
        {Py_tp_members, members},
        {Py_tp_getset, properties},
        {0},
    };
    static PyType_Spec spec = {"muster.Body", sizeof(body_t), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE, slots};
    static PyMethodDef functions[] = {{"remove_body", remove_body, METH_VARARGS}, {0}};
    body_type = native_add_type(module, &spec);
    return body_type && PyModule_AddFunctions(module, functions) == 0;
}
