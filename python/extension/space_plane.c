#include "space_parts.h"
#include "user_call.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_BUCKETS_A_SIDE = 16, MOST_IN_A_BUCKET = 4, USUAL_FOUND = 128 };

static PyObject *point_to_python(vec2_t point)
{
    return native_pair(PyFloat_FromDouble(point.x), PyFloat_FromDouble(point.y));
}

/* A finite point, or where a body is. */
static bool parse(space_t *self, PyObject *object, space_place_t *out)
{
    if (Py_IS_TYPE(object, body_type)) {
        const body_t *body = space_member(self, object);
        out->point = body ? plane_position(self->plane, body->slot) : (vec2_t){0};
        return body != NULL;
    }
    if (!space_parse_point(object, &out->point)) {
        return false;
    }
    if (!isfinite(out->point.x) || !isfinite(out->point.y)) {
        PyErr_Format(PyExc_ValueError, "a point is finite, not %.80R", object);
        return false;
    }
    return true;
}

/* Halves the buckets once they are crowded, so that a search costs what is near it and the user need choose no size.
 * It depends only on what is saved, so a restored plane does it at the same moment. */
static void refine(space_t *self)
{
    muster_saved_plane_t saved = plane_save(self->plane);
    int64_t buckets = saved.columns * saved.rows;
    if (plane_population(self->plane) <= (size_t)(MOST_IN_A_BUCKET * buckets) || buckets > PLANE_MAX_BUCKETS / 8) {
        return;
    }
    problem_t problem;
    plane_options_t options = plane_options(self->plane);
    options.bucket_size =
        fmax(options.width, options.height) / (double)(2 * (saved.columns > saved.rows ? saved.columns : saved.rows));
    plane_t *finer = plane_new(options, &problem);
    for (size_t occupant = 0; occupant < saved.slots.count; occupant++) {
        if (saved.slots.items[occupant] >= 0) {
            plane_place(finer, occupant, saved.positions.items[occupant], &problem);
        }
    }
    plane_destroy(&self->plane);
    self->plane = finer;
}

static bool place(space_t *self, size_t occupant, space_place_t where, problem_t *problem)
{
    if (!plane_place(self->plane, occupant, where.point, problem)) {
        return false;
    }
    if (!space_body(self, occupant)) {
        refine(self);
    }
    return true;
}

static void take_out(space_t *self, size_t occupant)
{
    plane_remove(self->plane, occupant);
}

static PyObject *position(space_t *self, size_t occupant)
{
    return point_to_python(plane_position(self->plane, occupant));
}

static const space_operations_t operations = {"plane", parse, place, take_out, position};

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    static char *names[] = {"width", "height", "torus", NULL};
    PyObject *width = NULL, *height = NULL;
    int is_torus = 0;
    plane_options_t options = {0};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|p:Plane", names, &width, &height, &is_torus) ||
        !space_parse_real(width, "a plane's width is a number", &options.width) ||
        !space_parse_real(height, "a plane's height is a number", &options.height)) {
        return NULL;
    }
    options.is_torus = is_torus;
    options.bucket_size = fmax(options.width, options.height) / FIRST_BUCKETS_A_SIDE;
    problem_t problem;
    plane_t *plane = plane_new(options, &problem);
    space_t *self = plane ? space_new(SPACE_PLANE, &operations) : (space_t *)space_refuse(&problem);
    if (self) {
        self->plane = plane;
    } else {
        plane_destroy(&plane);
    }
    return (PyObject *)self;
}

static PyObject *list_found(space_t *self, vec2_t centre, double radius, size_t except, bool has_offsets)
{
    plane_neighbour_t usual[USUAL_FOUND];
    plane_neighbour_t *found = usual;
    size_t count = plane_search(self->plane, centre, radius, except, usual, USUAL_FOUND);
    if (count > USUAL_FOUND) {
        found = alloc_resize(NULL, count, sizeof *found);
        plane_search(self->plane, centre, radius, except, found, count);
    }
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = space_occupant(self, found[i].occupant);
        item = has_offsets ? native_pair(item, point_to_python(found[i].offset)) : item;
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) != 0) {
            Py_CLEAR(list);
        }
    }
    if (found != usual) {
        free(found);
    }
    return list;
}

/* Returns the first argument. */
static PyObject *parse_search(const char *function, const char *centre, PyObject *const *given, Py_ssize_t count,
                              PyObject *keywords, double *radius)
{
    const char *const names[] = {centre, "radius", NULL};
    PyObject *arguments[2];
    if (!native_arguments(function, given, count, keywords, names, 2, arguments) ||
        !space_parse_real(arguments[1], "a radius is a number", radius)) {
        return NULL;
    }
    return *radius >= 0 ? arguments[0] : PyErr_Format(PyExc_ValueError, "a radius is at least 0, not %R", arguments[1]);
}

static PyObject *list_around(space_t *self, PyObject *object, double radius, bool has_offsets)
{
    const body_t *body = object ? space_member(self, object) : NULL;
    return body ? list_found(self, plane_position(self->plane, body->slot), radius, body->slot, has_offsets) : NULL;
}

static PyObject *neighbours(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    double radius = 0;
    PyObject *body = parse_search("neighbours", "body", given, count, keywords, &radius);
    return list_around(self, body, radius, false);
}

static PyObject *offsets(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    double radius = 0;
    PyObject *body = parse_search("offsets", "body", given, count, keywords, &radius);
    return list_around(self, body, radius, true);
}

static PyObject *near(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    double radius = 0;
    space_place_t centre;
    PyObject *point = parse_search("near", "point", given, count, keywords, &radius);
    return point && parse(self, point, &centre) ? list_found(self, centre.point, radius, SPACE_NOBODY, false) : NULL;
}

static double wrapped(double coordinate, double length)
{
    return coordinate >= 0 ? fmod(coordinate, length) : fmod(coordinate, length) + length;
}

static bool find_offset(space_t *self, const char *function, PyObject *const *given, Py_ssize_t count,
                        PyObject *keywords, vec2_t *out)
{
    static const char *const names[] = {"a", "b", NULL};
    PyObject *arguments[2];
    space_place_t ends[2];
    if (!native_arguments(function, given, count, keywords, names, 2, arguments) ||
        !parse(self, arguments[0], &ends[0]) || !parse(self, arguments[1], &ends[1])) {
        return false;
    }
    plane_options_t options = plane_options(self->plane);
    for (size_t i = 0; options.is_torus && i < COUNT_OF(ends); i++) {
        ends[i].point = (vec2_t){wrapped(ends[i].point.x, options.width), wrapped(ends[i].point.y, options.height)};
    }
    *out = plane_offset(self->plane, ends[0].point, ends[1].point);
    return true;
}

static PyObject *offset(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    vec2_t way;
    return find_offset(self, "offset", given, count, keywords, &way) ? point_to_python(way) : NULL;
}

static PyObject *distance(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    vec2_t way;
    return find_offset(self, "distance", given, count, keywords, &way) ? PyFloat_FromDouble(vec2_length(way)) : NULL;
}

static PyObject *random_position(space_t *self, PyObject *unused)
{
    (void)unused;
    random_t *random = user_call_random("random_position()");
    if (!random) {
        return NULL;
    }
    plane_options_t options = plane_options(self->plane);
    double x = random_between(random, 0, options.width);
    return point_to_python((vec2_t){x, random_between(random, 0, options.height)});
}

static PyObject *get_width(space_t *self, void *unused)
{
    (void)unused;
    return PyFloat_FromDouble(plane_options(self->plane).width);
}

static PyObject *get_height(space_t *self, void *unused)
{
    (void)unused;
    return PyFloat_FromDouble(plane_options(self->plane).height);
}

static PyObject *get_torus(space_t *self, void *unused)
{
    (void)unused;
    return PyBool_FromLong(plane_options(self->plane).is_torus);
}

static PyObject *describe(space_t *self)
{
    char text[128];
    plane_options_t options = plane_options(self->plane);
    snprintf(text, sizeof text, "<Plane %g by %g with %zu bodies>", options.width, options.height,
             plane_population(self->plane));
    return PyUnicode_FromString(text);
}

static PyMethodDef methods[] = {
    SPACE_METHODS,
    {"neighbours", NATIVE_METHOD(neighbours), SPACE_FAST,
     "neighbours($self, body, radius)\n--\n\nThe other bodies that are no further than `radius`."},
    {"offsets", NATIVE_METHOD(offsets), SPACE_FAST,
     "offsets($self, body, radius)\n--\n\nEach neighbour with the shortest way to it, as (other, (dx, dy))."},
    {"near", NATIVE_METHOD(near), SPACE_FAST,
     "near($self, point, radius)\n--\n\nThe bodies that are no further than `radius` from a point."},
    {"offset", NATIVE_METHOD(offset), SPACE_FAST,
     "offset($self, a, b)\n--\n\nThe shortest way from one body or point to another."},
    {"distance", NATIVE_METHOD(distance), SPACE_FAST,
     "distance($self, a, b)\n--\n\nThe length of the shortest way from one body or point to another."},
    {"random_position", NATIVE_METHOD(random_position), METH_NOARGS, "Any point."},
    {0},
};

static PyGetSetDef properties[] = {
    {"width", (getter)get_width},
    {"height", (getter)get_height},
    {"torus", (getter)get_torus},
    {0},
};

static PyType_Slot slots[] = {
    SPACE_SLOTS,
    {Py_tp_doc, "Plane(width, height, torus=False)\n--\n\nA rectangle on which bodies are points (x, y)."},
    {Py_tp_new, create},
    {Py_tp_repr, describe},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec space_plane_spec = {"muster.Plane", sizeof(space_t), 0, SPACE_FLAGS, slots};
