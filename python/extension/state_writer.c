/* Writes the usual values, and asks a muster.saving.describer.Describer about the rest. A mutable object is numbered
 * where it is first met, and its content follows after all that was met before it. So no chain of them is too deep. */
#include "body.h"
#include "state.h"

#include <math.h>
#include <muster/buffer.h>
#include <stdlib.h>

enum { MOST_DEPTH = 250, MOST_BYTES = 1 << 30, MOST_NUMBER_BYTES = 10 };

/* The last item of what Describer.describe returns. */
enum { BY_VALUE, FILLED_NOW, FILLED_LATER };

typedef enum { FOR_SAVING, FOR_FINGERPRINT, FOR_SORTING } purpose_t;

typedef struct {
    PyObject *object;
    size_t number;
} known_t;

typedef struct {
    purpose_t purpose;
    PyObject *describer;
    PyObject *constants; /* the ids of what is saved by name, as a dict; or NULL */
    buffer_t out;
    PyObject *objects; /* by number; the list keeps their addresses from being used again */
    known_t *table;
    size_t table_size;
    PyObject *waiting; /* lists, dicts and bodies whose content is to come, and the contents of other objects */
    int depth;
} writer_t;

static bool write_value(writer_t *self, PyObject *object);

static void write_tag(writer_t *self, int tag)
{
    *buffer_extend(&self->out, 1) = (char)tag;
}

static inline void write_number(writer_t *self, uint64_t number)
{
    char *at = buffer_extend(&self->out, MOST_NUMBER_BYTES);
    for (; number >= 0x80; number >>= 7) {
        *at++ = (char)(number | 0x80);
    }
    *at++ = (char)number;
    self->out.size = (size_t)(at - self->out.data);
}

static bool write_counted(writer_t *self, char tag, uint64_t number)
{
    write_tag(self, tag);
    write_number(self, number);
    return true;
}

static bool refuse(writer_t *self, const char *method, PyObject *object)
{
    PyObject *result = PyObject_CallMethod(self->describer, method, "(O)", object);
    Py_XDECREF(result);
    return false;
}

static bool write_bytes(writer_t *self, char tag, const char *data, Py_ssize_t size, PyObject *object)
{
    if (self->out.size + (size_t)size > MOST_BYTES) {
        return refuse(self, "too_large", object);
    }
    write_counted(self, tag, (size_t)size);
    if (size > 0) {
        bytes_copy_short(buffer_extend(&self->out, (size_t)size), data, (size_t)size);
    }
    return true;
}

static bool write_text(writer_t *self, char tag, PyObject *object)
{
    Py_ssize_t size = 0;
    const char *text = PyUnicode_AsUTF8AndSize(object, &size);
    if (text) {
        return write_bytes(self, tag, text, size, object);
    }
    PyErr_Clear();
    PyObject *bytes = PyUnicode_AsEncodedString(object, "utf-8", "surrogatepass");
    bool is_written = bytes && write_bytes(self, tag, PyBytes_AsString(bytes), Py_SIZE(bytes), object);
    Py_XDECREF(bytes);
    return is_written;
}

static bool write_integer(writer_t *self, PyObject *object)
{
    int overflow = 0;
    long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (!overflow) {
        return write_counted(self, 'i', integer < 0 ? ~((uint64_t)integer << 1) : (uint64_t)integer << 1);
    }
    PyObject *digits = PyNumber_ToBase(object, 16);
    bool is_written = digits && write_text(self, 'I', digits);
    Py_XDECREF(digits);
    return is_written;
}

/* Processors differ in the bits of the NaN that they make. */
static bool write_real(writer_t *self, double real)
{
    real = isnan(real) ? (double)NAN : real;
    write_tag(self, 'd');
    buffer_append(&self->out, &real, sizeof real);
    return true;
}

static known_t *find(const writer_t *self, const PyObject *object)
{
    size_t at = (size_t)((uintptr_t)object * 0x9E3779B97F4A7C15U >> 32);
    while (self->table[at & (self->table_size - 1)].object &&
           self->table[at & (self->table_size - 1)].object != object) {
        at++;
    }
    return &self->table[at & (self->table_size - 1)];
}

static void grow_table(writer_t *self)
{
    known_t *old = self->table;
    size_t old_size = self->table_size;
    self->table_size = old ? 4 * old_size : 16;
    self->table = alloc_zeroed(self->table_size, sizeof *self->table);
    for (size_t i = 0; old && i < old_size; i++) {
        if (old[i].object) {
            *find(self, old[i].object) = old[i];
        }
    }
    free(old);
}

/* Gives the object the next number. `later`, if there is one, waits for its turn. */
static bool enrol(writer_t *self, PyObject *object, PyObject *later)
{
    if (!self->objects) {
        self->objects = PyList_New(0);
        self->waiting = self->objects ? PyList_New(0) : NULL;
    }
    if (!self->waiting) {
        return false;
    }
    size_t number = (size_t)Py_SIZE(self->objects);
    if (2 * number >= self->table_size) {
        grow_table(self);
    }
    *find(self, object) = (known_t){object, number};
    return PyList_Append(self->objects, object) == 0 && (!later || PyList_Append(self->waiting, later) == 0);
}

/* The describer runs Python, which may drop the last other reference. */
static bool write_borrowed(writer_t *self, PyObject *object)
{
    Py_XINCREF(object);
    bool is_written = object && write_value(self, object);
    Py_XDECREF(object);
    return is_written;
}

/* Of a list or a tuple. NULL has none. */
static bool write_items(writer_t *self, PyObject *items)
{
    Py_ssize_t count = items ? Py_SIZE(items) : 0;
    write_number(self, (size_t)count);
    bool is_written = true;
    for (Py_ssize_t i = 0; is_written && i < count; i++) {
        is_written = PyList_CheckExact(items) ? write_borrowed(self, PyList_GetItem(items, i))
                                              : write_value(self, PyTuple_GetItem(items, i));
    }
    return is_written;
}

static bool write_entries(writer_t *self, PyObject *dict)
{
    Py_ssize_t left = dict ? PyDict_Size(dict) : 0;
    write_number(self, (size_t)left);
    PyObject *key = NULL, *item = NULL;
    bool is_written = true;
    for (Py_ssize_t place = 0; is_written && left > 0 && PyDict_Next(dict, &place, &key, &item); left--) {
        Py_INCREF(item);
        is_written = write_borrowed(self, key) && write_value(self, item);
        Py_DECREF(item);
    }
    return is_written && (left == 0 || native_fail("a dict changed while it was being saved"));
}

static bool write_body(writer_t *self, body_t *body)
{
    if (self->purpose != FOR_SAVING) {
        uint64_t mark = self->purpose == FOR_SORTING ? (uint64_t)body->serial : (uintptr_t)body;
        write_tag(self, 'B');
        mark = __builtin_bswap64(mark);
        buffer_append(&self->out, &mark, sizeof mark);
        return true;
    }
    write_counted(self, body->is_removed ? 'R' : 'B', body->slot);
    write_number(self, (uint64_t)body->serial);
    return write_value(self, body->name) && write_value(self, body->role) && write_value(self, body->team) &&
           enrol(self, (PyObject *)body, (PyObject *)body);
}

static bool write_described(writer_t *self, PyObject *object)
{
    PyObject *description = PyObject_CallFunctionObjArgs(self->describer, object, NULL);
    PyObject *head = NULL, *content = NULL;
    int manner = 0;
    bool is_written =
        description && PyArg_ParseTuple(description, "O!O!i", &PyTuple_Type, &head, &PyTuple_Type, &content, &manner);
    if (is_written) {
        write_tag(self, manner == BY_VALUE ? 'v' : manner == FILLED_NOW ? 'n' : 'o');
        is_written = write_items(self, head) &&
                     (manner == BY_VALUE || enrol(self, object, manner == FILLED_LATER ? content : NULL)) &&
                     (manner != FILLED_NOW || write_items(self, content));
    }
    Py_XDECREF(description);
    return is_written;
}

static bool write_container(writer_t *self, PyObject *object)
{
    PyObject *address = self->constants ? PyLong_FromVoidPtr(object) : NULL;
    int is_constant = address ? PyDict_Contains(self->constants, address) : -(self->constants != NULL);
    Py_XDECREF(address);
    if (is_constant) {
        return is_constant > 0 && write_described(self, object);
    }
    write_tag(self, PyList_CheckExact(object) ? 'l' : 'm');
    return enrol(self, object, object);
}

static bool write_compound(writer_t *self, PyObject *object)
{
    if (PyTuple_CheckExact(object)) {
        write_tag(self, 't');
        return write_items(self, object);
    }
    const known_t *known = self->table ? find(self, object) : NULL;
    if (known && known->object) {
        return write_counted(self, 'r', known->number);
    }
    if (Py_IS_TYPE(object, body_type)) {
        return write_body(self, (body_t *)object);
    }
    return PyList_CheckExact(object) || PyDict_CheckExact(object) ? write_container(self, object)
                                                                  : write_described(self, object);
}

static bool write_value(writer_t *self, PyObject *object)
{
    if (PyUnicode_CheckExact(object)) {
        return write_text(self, 's', object);
    }
    if (PyLong_CheckExact(object)) {
        return write_integer(self, object);
    }
    if (PyFloat_CheckExact(object)) {
        return write_real(self, PyFloat_AsDouble(object));
    }
    if (object == Py_None || PyBool_Check(object)) {
        write_tag(self, object == Py_None ? 'N' : object == Py_True ? 'T' : 'F');
        return true;
    }
    if (PyBytes_CheckExact(object)) {
        return write_bytes(self, 'b', PyBytes_AsString(object), Py_SIZE(object), object);
    }
    if (self->depth == MOST_DEPTH || self->out.size > MOST_BYTES) {
        return refuse(self, self->depth == MOST_DEPTH ? "too_deep" : "too_large", object);
    }
    self->depth++;
    bool is_written = write_compound(self, object);
    self->depth--;
    return is_written;
}

static bool write_content(writer_t *self, PyObject *object)
{
    if (!Py_IS_TYPE(object, body_type)) {
        return PyDict_CheckExact(object) ? write_entries(self, object) : write_items(self, object);
    }
    const body_t *body = (body_t *)object;
    if (body->attributes && Py_REFCNT(body->attributes) > 1) {
        PyObject *result = PyObject_CallMethod(self->describer, "note_vars", "(O)", body->attributes);
        if (!result) {
            return false;
        }
        Py_DECREF(result);
    }
    PyObject *spaces = Py_XNewRef(body->spaces);
    bool is_written = write_items(self, spaces) && write_entries(self, body->attributes);
    Py_XDECREF(spaces);
    return is_written;
}

/* Returns the bytes, if they were written. */
static PyObject *finish(writer_t *self, bool is_written)
{
    PyObject *bytes = is_written ? PyBytes_FromStringAndSize(self->out.data, (Py_ssize_t)self->out.size) : NULL;
    buffer_release(&self->out);
    free(self->table);
    Py_XDECREF(self->objects);
    Py_XDECREF(self->waiting);
    return bytes;
}

/* write_state(prefix, world, value, describer, constants) -> (bytes, objects). Without constants, a fingerprint. */
static PyObject *write_state(PyObject *module, PyObject *arguments)
{
    (void)module;
    writer_t self = {0};
    const char *prefix = NULL;
    Py_ssize_t size = 0;
    PyObject *world = NULL, *value = NULL, *constants = NULL;
    if (!PyArg_ParseTuple(arguments, "y#OOO|O!", &prefix, &size, &world, &value, &self.describer, &PyDict_Type,
                          &constants)) {
        return NULL;
    }
    self.purpose = constants ? FOR_SAVING : FOR_FINGERPRINT;
    self.constants = constants && PyDict_Size(constants) > 0 ? constants : NULL;
    buffer_append(&self.out, prefix, (size_t)size);
    bool is_written = enrol(&self, world, NULL) && write_value(&self, value);
    for (Py_ssize_t i = 0; is_written && i < Py_SIZE(self.waiting); i++) {
        is_written = write_content(&self, PyList_GetItem(self.waiting, i));
    }
    PyObject *objects = Py_XNewRef(self.objects);
    PyObject *bytes = finish(&self, is_written);
    PyObject *result = bytes ? PyTuple_Pack(2, bytes, objects) : NULL;
    Py_XDECREF(bytes);
    Py_XDECREF(objects);
    return result;
}

/* sort_key(describer, value): the encoding without what would follow later, and with a body as its serial. */
static PyObject *sort_key(PyObject *module, PyObject *const *given, Py_ssize_t count)
{
    (void)module;
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "sort_key() takes 2 arguments");
    }
    writer_t self = {.purpose = FOR_SORTING, .describer = given[0]};
    return finish(&self, write_value(&self, given[1]));
}

bool state_writer_add(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"write_state", write_state, METH_VARARGS}, {"sort_key", NATIVE_METHOD(sort_key), METH_FASTCALL}, {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
