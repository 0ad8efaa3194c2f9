#include "space_parts.h"
#include "user_call.h"

static bool check_node(space_t *self, network_node_t node)
{
    long long count = network_options(self->network).nodes;
    if (node < 0 || node >= count) {
        PyErr_Format(PyExc_ValueError, "there is no node %lld; the nodes are 0 to %lld", (long long)node, count - 1);
        return false;
    }
    return true;
}

/* A node, or the one that a body is on. */
static bool parse(space_t *self, PyObject *object, space_place_t *out)
{
    if (Py_IS_TYPE(object, body_type)) {
        const body_t *body = space_member(self, object);
        out->node = body ? network_node_of(self->network, body->slot) : 0;
        return body != NULL;
    }
    return space_parse_integer(object, "a node is a whole number", &out->node) && check_node(self, out->node);
}

static bool place(space_t *self, size_t occupant, space_place_t where, problem_t *problem)
{
    return network_place(self->network, occupant, where.node, problem);
}

static void take_out(space_t *self, size_t occupant)
{
    network_remove(self->network, occupant);
}

static PyObject *position(space_t *self, size_t occupant)
{
    return PyLong_FromLongLong(network_node_of(self->network, occupant));
}

static const space_operations_t operations = {"network", parse, place, take_out, position};

/* From anything that is indexed by node, such as a list, an array or one of networkx's layouts. */
static const vec2_t *parse_positions(PyObject *object, int64_t nodes, arena_t *arena)
{
    Py_ssize_t count = PyObject_Size(object);
    if (count >= 0 && (count != nodes || count > NETWORK_MAX_NODES)) {
        PyErr_Format(PyExc_ValueError, "there are %zd positions for %lld nodes", count, (long long)nodes);
    }
    vec2_t *positions = PyErr_Occurred() ? NULL : ARENA_NEW(arena, vec2_t, (size_t)count);
    for (Py_ssize_t node = 0; positions && node < count; node++) {
        PyObject *key = PyLong_FromSsize_t(node);
        PyObject *item = key ? PyObject_GetItem(object, key) : NULL;
        positions = item && space_parse_point(item, &positions[node]) ? positions : NULL;
        Py_XDECREF(key);
        Py_XDECREF(item);
    }
    return positions;
}

static bool link_all(space_t *self, PyObject *edges)
{
    problem_t problem;
    PyObject *iterator = PyObject_GetIter(edges);
    PyObject *edge = NULL;
    while (!PyErr_Occurred() && (edge = PyIter_Next(iterator))) {
        cell_t ends;
        if (space_parse_integers(edge, "an edge is a pair of nodes", &ends) &&
            !network_link(self->network, ends.x, ends.y, &problem)) {
            space_refuse(&problem);
        }
        Py_DECREF(edge);
    }
    Py_XDECREF(iterator);
    return !PyErr_Occurred();
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    static char *names[] = {"nodes", "edges", "capacity", "positions", NULL};
    PyObject *nodes = NULL, *edges = NULL, *capacity = NULL, *positions = Py_None;
    network_options_t options = {0};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|OOO:Network", names, &nodes, &edges, &capacity,
                                     &positions) ||
        !space_parse_integer(nodes, "`nodes` is how many nodes there are", &options.nodes) ||
        !space_parse_capacity(capacity, &options.capacity)) {
        return NULL;
    }
    arena_t arena = {0};
    problem_t problem;
    options.positions = positions == Py_None ? NULL : parse_positions(positions, options.nodes, &arena);
    space_t *self = PyErr_Occurred() ? NULL : space_new(SPACE_NETWORK, &operations);
    if (self) {
        self->network = network_new(options, &problem);
        if (!self->network) {
            space_refuse(&problem);
        }
        if (!self->network || (edges && !link_all(self, edges))) {
            Py_CLEAR(self);
        }
    }
    arena_release(&arena);
    return (PyObject *)self;
}

static bool parse_ends(space_t *self, const char *function, PyObject *const *given, Py_ssize_t count,
                       PyObject *keywords, space_place_t ends[2])
{
    static const char *const names[] = {"a", "b", NULL};
    PyObject *arguments[2];
    return native_arguments(function, given, count, keywords, names, 2, arguments) &&
           parse(self, arguments[0], &ends[0]) && parse(self, arguments[1], &ends[1]);
}

static PyObject *add_link(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    space_place_t ends[2];
    problem_t problem;
    if (!parse_ends(self, "link", given, count, keywords, ends)) {
        return NULL;
    }
    return network_link(self->network, ends[0].node, ends[1].node, &problem) ? Py_NewRef(Py_None)
                                                                             : space_refuse(&problem);
}

static PyObject *drop_link(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    space_place_t ends[2];
    if (!parse_ends(self, "unlink", given, count, keywords, ends)) {
        return NULL;
    }
    network_unlink(self->network, ends[0].node, ends[1].node);
    Py_RETURN_NONE;
}

static PyObject *is_linked(space_t *self, PyObject *const *given, Py_ssize_t count, PyObject *keywords)
{
    space_place_t ends[2];
    return parse_ends(self, "is_linked", given, count, keywords, ends)
               ? PyBool_FromLong(network_is_linked(self->network, ends[0].node, ends[1].node))
               : NULL;
}

/* Takes the reference to the item. After a failure the list is NULL. */
static void append(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) != 0) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

static PyObject *links(space_t *self, PyObject *object)
{
    space_place_t from;
    PyObject *list = parse(self, object, &from) ? PyList_New(0) : NULL;
    network_nodes_t nodes = list ? network_links(self->network, from.node) : (network_nodes_t){0};
    for (size_t i = 0; list && i < nodes.count; i++) {
        append(&list, PyLong_FromLongLong(nodes.items[i]));
    }
    return list;
}

static PyObject *at(space_t *self, PyObject *object)
{
    space_place_t where;
    if (!parse(self, object, &where)) {
        return NULL;
    }
    arena_t arena = space_borrow_arena();
    return space_list(self, network_occupants(self->network, where.node, &arena), &arena);
}

static PyObject *is_empty(space_t *self, PyObject *object)
{
    space_place_t where;
    return parse(self, object, &where) ? PyBool_FromLong(network_count(self->network, where.node) == 0) : NULL;
}

static PyObject *neighbours(space_t *self, PyObject *object)
{
    const body_t *body = space_member(self, object);
    if (!body) {
        return NULL;
    }
    arena_t arena = space_borrow_arena();
    return space_list(self, network_neighbours(self->network, body->slot, &arena), &arena);
}

static PyObject *random_node(space_t *self, PyObject *unused)
{
    (void)unused;
    random_t *random = user_call_random("random_node()");
    uint64_t count = (uint64_t)network_options(self->network).nodes;
    return random ? PyLong_FromUnsignedLongLong(random_below(random, count)) : NULL;
}

static PyObject *random_empty(space_t *self, PyObject *unused)
{
    (void)unused;
    random_t *random = user_call_random("random_empty()");
    if (!random) {
        return NULL;
    }
    network_node_t node = 0;
    problem_t problem;
    return network_random_empty(self->network, random, &node, &problem) ? PyLong_FromLongLong(node)
                                                                        : space_refuse(&problem);
}

static PyObject *get_edges(space_t *self, void *unused)
{
    (void)unused;
    PyObject *list = PyList_New(0);
    int64_t count = network_options(self->network).nodes;
    for (network_node_t node = 0; list && node < count; node++) {
        /* The links are asked for each time, since making a tuple can run a finalizer that changes them. */
        for (size_t i = 0; list && i < network_links(self->network, node).count; i++) {
            network_node_t other = network_links(self->network, node).items[i];
            if (node < other) {
                append(&list, native_pair(PyLong_FromLongLong(node), PyLong_FromLongLong(other)));
            }
        }
    }
    return list;
}

static PyObject *get_nodes(space_t *self, void *unused)
{
    (void)unused;
    return PyObject_CallFunction((PyObject *)&PyRange_Type, "L", (long long)network_options(self->network).nodes);
}

static PyObject *get_capacity(space_t *self, void *unused)
{
    (void)unused;
    return space_capacity(network_options(self->network).capacity);
}

static PyObject *describe(space_t *self)
{
    return PyUnicode_FromFormat("<Network of %lld nodes and %zu edges with %zu bodies>",
                                (long long)network_options(self->network).nodes, network_edge_count(self->network),
                                network_population(self->network));
}

static PyMethodDef methods[] = {
    SPACE_METHODS,
    {"link", NATIVE_METHOD(add_link), SPACE_FAST, "link($self, a, b)\n--\n\nJoins two nodes, unless they are joined."},
    {"unlink", NATIVE_METHOD(drop_link), SPACE_FAST, "unlink($self, a, b)\n--\n\nRemoves an edge, if it is there."},
    {"is_linked", NATIVE_METHOD(is_linked), SPACE_FAST, "is_linked($self, a, b)\n--\n\nWhether an edge joins them."},
    {"links", NATIVE_METHOD(links), METH_O, "The nodes that a node is joined to, with the oldest edge first."},
    {"at", NATIVE_METHOD(at), METH_O, "The bodies on a node, with the latest to arrive first."},
    {"is_empty", NATIVE_METHOD(is_empty), METH_O, "Whether a node has no body."},
    {"neighbours", NATIVE_METHOD(neighbours), METH_O, "The other bodies on a body's node and on those joined to it."},
    {"random_node", NATIVE_METHOD(random_node), METH_NOARGS, "Any node."},
    {"random_empty", NATIVE_METHOD(random_empty), METH_NOARGS, "A node that has no body."},
    {0},
};

static PyGetSetDef properties[] = {
    {"nodes", (getter)get_nodes, NULL, "The range of the nodes' numbers."},
    {"edges", (getter)get_edges, NULL, "Every edge as (a, b), with a < b."},
    {"capacity", (getter)get_capacity},
    {0},
};

static PyType_Slot slots[] = {
    SPACE_SLOTS,
    {Py_tp_doc, "Network(nodes, edges=(), capacity=None, positions=None)\n--\n\n"
                "An undirected graph whose nodes, numbered from 0, hold bodies."},
    {Py_tp_new, create},
    {Py_tp_repr, describe},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec space_network_spec = {"muster.Network", sizeof(space_t), 0, SPACE_FLAGS, slots};
