/* Makes a model's scene. python/muster/drawing.py collects what its draw() chooses. */
#include "picture_parts.h"

#include <stdlib.h>

/* The items of the tuple that muster.drawing.choose() gives. All but the last two are dicts by body. */
enum { COLOURS, SHAPES, SIZES, EXTENTS, HEADINGS, LABELS, HIDDEN, SHADINGS, RECTANGLES };

typedef struct {
    entity_t *entity;
    const body_t *body;
    const panel_t *panel; /* NULL if it is drawn in the rows */
    bool has_shape;       /* that draw() chose */
    bool has_extent;      /* likewise */
} figure_t;

typedef struct {
    arena_t *arena;
    layout_t layout;
    PyObject *choices;  /* NULL without a draw() */
    PyObject *bodies;   /* a tuple */
    entity_t *entities; /* one for each of those */
    figure_t *figures;  /* by slot */
    size_t slots;
    const panel_t *panel; /* the one being drawn */
    entity_t *fixtures;   /* on the heap */
    size_t fixture_count, fixture_room;
} artist_t;

static bool call_draw(artist_t *self, PyObject *world)
{
    if (!PyObject_HasAttrString((PyObject *)Py_TYPE(world), "draw")) {
        return true;
    }
    PyObject *spaces = PyTuple_New((Py_ssize_t)self->layout.count);
    for (size_t i = 0; spaces && i < self->layout.count; i++) {
        PyTuple_SetItem(spaces, (Py_ssize_t)i, Py_NewRef((PyObject *)self->layout.panels[i].space));
    }
    PyObject *choose = spaces ? native_import("muster.drawing", "choose") : NULL;
    self->choices = choose ? PyObject_CallFunctionObjArgs(choose, world, spaces, NULL) : NULL;
    Py_XDECREF(spaces);
    Py_XDECREF(choose);
    return self->choices != NULL;
}

static bool list_bodies(artist_t *self, PyObject *world)
{
    PyObject *given = PyObject_GetAttrString(world, "bodies");
    self->bodies = given ? PySequence_Tuple(given) : NULL;
    Py_XDECREF(given);
    for (Py_ssize_t i = 0; self->bodies && i < Py_SIZE(self->bodies); i++) {
        PyObject *body = PyTuple_GetItem(self->bodies, i);
        if (!Py_IS_TYPE(body, body_type)) {
            return PyErr_Format(PyExc_TypeError, "a world's `bodies` holds only bodies, not %.80R", body);
        }
        size_t slot = ((body_t *)body)->slot;
        self->slots = slot < self->slots ? self->slots : slot + 1;
    }
    return self->bodies != NULL;
}

static const panel_t *first_panel_of(const artist_t *self, const body_t *body)
{
    const panel_t *panel = NULL;
    for (Py_ssize_t i = 0; !panel && body->spaces && i < Py_SIZE(body->spaces); i++) {
        panel = layout_panel_of(&self->layout, PyList_GetItem(body->spaces, i));
    }
    return panel;
}

static value_t place_of(const body_t *body, arena_t *arena)
{
    if (!body->spaces || Py_SIZE(body->spaces) == 0) {
        return value_list(NULL, 0);
    }
    return drawing_place(layout_drawing((space_t *)PyList_GetItem(body->spaces, 0)), body->slot, arena);
}

static bool make_entities(artist_t *self)
{
    details_t details;
    bool is_made = details_open(&details, self->arena);
    self->entities = ARENA_NEW(self->arena, entity_t, (size_t)Py_SIZE(self->bodies));
    self->figures = ARENA_NEW(self->arena, figure_t, self->slots);
    for (Py_ssize_t i = 0; is_made && i < Py_SIZE(self->bodies); i++) {
        body_t *body = (body_t *)PyTuple_GetItem(self->bodies, i);
        entity_t *entity = &self->entities[i];
        entity->name = details_text(self->arena, body->name);
        entity->kind = details_text(self->arena, body->role);
        entity->team = body->team == Py_None ? NULL : details_text(self->arena, body->team);
        entity->details = details_of_body(&details, body);
        details_find_heading(entity);
        entity->has_place = true;
        entity->place = place_of(body, self->arena);
        self->figures[body->slot] = (figure_t){entity, body, first_panel_of(self, body)};
        is_made = (entity->name && entity->kind) ||
                  PyErr_Format(PyExc_TypeError, "the name and the role of %.80R must be text", body);
    }
    details_close(&details);
    return is_made;
}

static look_t usual_look(const artist_t *self, const panel_t *panel)
{
    panel = panel || self->layout.count == 0 ? panel : self->layout.panels;
    return (panel ? panel->frame : drawing_frame((drawing_t){0})).look;
}

static look_t *own_look(const artist_t *self, const figure_t *figure)
{
    entity_t *entity = figure->entity;
    entity->look = entity->has_look ? entity->look : usual_look(self, figure->panel);
    entity->has_look = true;
    return &entity->look;
}

/* A plane's bodies are small, and a triangle covers less than a disc. */
static void point_ahead(const artist_t *self)
{
    for (size_t slot = 0; slot < self->slots; slot++) {
        const figure_t *figure = &self->figures[slot];
        if (figure->entity && figure->entity->has_heading && !figure->has_shape) {
            look_t *look = own_look(self, figure);
            double width = look->size.x * (figure->panel && figure->panel->space->plane ? 1.75 : 1);
            look->shape = SHAPE_CONE;
            look->size = figure->has_extent ? (vec3_t){look->size.x, look->size.y, 0} : (vec3_t){width, width, 0};
        }
    }
}

static bool apply_choice(artist_t *self, figure_t *figure, int kind, PyObject *choice)
{
    entity_t *entity = figure->entity;
    look_t *look = kind <= EXTENTS ? own_look(self, figure) : &entity->look;
    if (kind == COLOURS) {
        look->has_colour = true;
        look->colour = PyLong_AsLong(choice);
    } else if (kind == SHAPES) {
        figure->has_shape = true;
        look->shape = (shape_t)PyLong_AsLong(choice);
        look->size.z = look->shape == SHAPE_CYLINDER ? look->size.z : 0;
    } else if (kind == SIZES) {
        look->size.x *= PyFloat_AsDouble(choice);
        look->size.y = look->size.x;
    } else if (kind == EXTENTS) {
        figure->has_extent = PyArg_ParseTuple(choice, "dd", &look->size.x, &look->size.y);
    } else if (kind == HEADINGS && PyArg_ParseTuple(choice, "dd", &entity->heading.x, &entity->heading.y)) {
        entity->has_heading = entity->heading.x != 0 || entity->heading.y != 0;
    } else if (kind == LABELS) {
        entity->label = details_text(self->arena, choice);
    } else if (kind == HIDDEN) {
        entity->has_hidden = entity->hidden = true;
    }
    return !PyErr_Occurred();
}

/* A choice for a body that has been removed is passed over. */
static bool apply_choices(artist_t *self)
{
    for (int kind = COLOURS; self->choices && kind <= HIDDEN; kind++) {
        PyObject *key = NULL, *choice = NULL;
        for (Py_ssize_t place = 0; PyDict_Next(PyTuple_GetItem(self->choices, kind), &place, &key, &choice);) {
            const body_t *body = Py_IS_TYPE(key, body_type) ? (body_t *)key : NULL;
            if (body && body->slot < self->slots && self->figures[body->slot].body == body &&
                !apply_choice(self, &self->figures[body->slot], kind, choice)) {
                return false;
            }
        }
    }
    return true;
}

static void add_fixture(artist_t *self, const panel_t *panel, entity_t fixture, look_t usual)
{
    fixture.has_fixture = fixture.fixture = true;
    fixture.details = value_map(NULL, 0);
    if (panel != self->layout.panels && !fixture.has_look) {
        fixture.name = arena_format(self->arena, "%s of %s", fixture.name, panel->title);
    }
    layout_move(&self->layout, panel, &fixture, usual);
    self->fixtures = alloc_reserve(self->fixtures, &self->fixture_room, self->fixture_count + 1, sizeof fixture);
    self->fixtures[self->fixture_count++] = fixture;
}

/* One colour is blended with the ground's. */
static void colour_raster(raster_t *raster, PyObject *colours, arena_t *arena)
{
    size_t count = (size_t)Py_SIZE(colours), first = count == 1;
    if (count > 0) {
        raster->colours.count = first + count;
        raster->colours.items = ARENA_NEW(arena, int64_t, first + count);
        raster->colours.items[0] = DRAWING_GROUND;
    }
    for (size_t i = 0; i < count; i++) {
        raster->colours.items[first + i] = PyLong_AsLong(PyTuple_GetItem(colours, (Py_ssize_t)i));
    }
}

/* `is_covered` says for each panel whether it has a layer yet. */
static bool add_shading(artist_t *self, PyObject *shading, bool *is_covered)
{
    drawing_layer_t layer = {0};
    PyObject *space = NULL, *values = NULL, *colours = NULL;
    int width = 0, height = 0;
    if (!PyArg_ParseTuple(shading, "sOOiiddO!", &layer.name, &space, &values, &width, &height, &layer.min, &layer.max,
                          &PyTuple_Type, &colours)) {
        return false;
    }
    layout_t *layout = &self->layout;
    if (layout->count == 0) {
        layout->panels[layout->count++] = (panel_t){.frame = drawing_frame((drawing_t){0}), .scale = 1};
        layout->panels[0].frame.high = (vec2_t){width - 0.5, height - 0.5};
    }
    const panel_t *panel = layout_panel_of(layout, space_of(space));
    bool is_layer = Py_IS_TYPE(values, layer_type);
    if (!panel || (!is_layer && PyBytes_Size(values) != (Py_ssize_t)sizeof(double) * width * height)) {
        return PyErr_Format(PyExc_ValueError, "the layer \"%s\" cannot be drawn", layer.name);
    }
    const void *numbers = is_layer ? (void *)((layer_t *)values)->values : PyBytes_AsString(values);
    entity_t entity = {.name = arena_format(self->arena, "layer %s", layer.name),
                       .kind = "layer",
                       .position = vec2_raise(panel->frame.low, 0),
                       .overlay = is_covered[panel - layout->panels] ? arena_string(self->arena, layer.name) : NULL,
                       .has_raster = true,
                       .raster = drawing_raster(layer, numbers, width, height, self->arena)};
    is_covered[panel - layout->panels] = true;
    entity.raster.size = vec2_sub(panel->frame.high, panel->frame.low);
    colour_raster(&entity.raster, colours, self->arena);
    add_fixture(self, panel, entity, (look_t){0});
    return true;
}

static bool add_shadings(artist_t *self)
{
    bool is_covered[PICTURE_MAX_SPACES] = {0};
    PyObject *shadings = self->choices ? PyTuple_GetItem(self->choices, SHADINGS) : NULL;
    for (Py_ssize_t i = 0; shadings && i < PyList_Size(shadings); i++) {
        if (!add_shading(self, PyList_GetItem(shadings, i), is_covered)) {
            return false;
        }
    }
    return true;
}

static bool add_rectangles(artist_t *self)
{
    PyObject *rectangles = self->choices ? PyTuple_GetItem(self->choices, RECTANGLES) : NULL;
    for (Py_ssize_t i = 0; rectangles && i < PyList_Size(rectangles); i++) {
        entity_t entity = {.name = arena_format(self->arena, "rectangle %zd", i + 1),
                           .kind = "rectangle",
                           .has_look = true,
                           .look = {.shape = SHAPE_BOX, .has_colour = true}};
        PyObject *space = NULL;
        int colour = 0;
        if (!PyArg_ParseTuple(PyList_GetItem(rectangles, i), "Oddddi", &space, &entity.position.x, &entity.position.y,
                              &entity.look.size.x, &entity.look.size.y, &colour)) {
            return false;
        }
        const panel_t *panel = layout_panel_of(&self->layout, space_of(space));
        if (!panel) {
            return PyErr_Format(PyExc_ValueError, "the %s cannot be drawn", entity.name);
        }
        entity.look.colour = colour;
        add_fixture(self, panel, entity, entity.look);
    }
    return true;
}

static entity_t *entity_of(const void *context, size_t occupant)
{
    const artist_t *self = context;
    const figure_t *figure = occupant < self->slots ? &self->figures[occupant] : NULL;
    return figure && figure->panel == self->panel && !figure->entity->hidden ? figure->entity : NULL;
}

static void draw_panel(artist_t *self, const panel_t *panel)
{
    drawing_t drawing = layout_drawing(panel->space);
    drawing.layers = self->choices ? (drawing_layer_t[]){{0}} : NULL;
    drawing.entity_of = entity_of;
    drawing.context = self;
    self->panel = panel;
    scene_t part = drawing_scene(drawing, self->arena);
    look_t node = drawing.network && panel != self->layout.panels ? drawing_scenery(drawing, self->arena).looks.items[0]
                                                                  : (look_t){0};
    for (size_t i = 0; i < part.entities.count; i++) {
        entity_t fixture = part.entities.items[i];
        fixture.overlay = fixture.overlay ? arena_string(self->arena, fixture.overlay) : NULL;
        add_fixture(self, panel, fixture, node);
    }
    if (self->layout.count > 1) {
        entity_t title = {.name = arena_format(self->arena, "the %s", panel->title),
                          .kind = "title",
                          .position = {(panel->frame.low.x + panel->frame.high.x) / 2, panel->frame.high.y, 0},
                          .has_look = true,
                          .look = {.shape = SHAPE_CYLINDER, .labelled = true}};
        add_fixture(self, panel, title, title.look);
    }
}

static void place_bodies(artist_t *self)
{
    for (size_t i = 0; i < self->layout.count && self->layout.panels[i].space; i++) {
        draw_panel(self, &self->layout.panels[i]);
    }
    size_t count = (size_t)Py_SIZE(self->bodies), nowhere_count = 0;
    entity_t **nowhere = ARENA_NEW(self->arena, entity_t *, count);
    for (size_t i = 0; i < count; i++) {
        const panel_t *panel = self->figures[((body_t *)PyTuple_GetItem(self->bodies, (Py_ssize_t)i))->slot].panel;
        entity_t *entity = &self->entities[i];
        if (panel) {
            layout_move(&self->layout, panel, entity, panel->frame.look);
        } else if (!entity->hidden) {
            nowhere[nowhere_count++] = entity;
        }
    }
    layout_rows(&self->layout, nowhere, nowhere_count, usual_look(self, NULL));
}

static scene_t gather(const artist_t *self)
{
    size_t fixtures = self->fixture_count, bodies = (size_t)Py_SIZE(self->bodies);
    if (fixtures == 0) {
        return (scene_t){{self->entities, bodies}};
    }
    entity_t *all = ARENA_NEW(self->arena, entity_t, fixtures + bodies);
    memcpy(all, self->fixtures, fixtures * sizeof *all);
    memcpy(all + fixtures, self->entities, bodies * sizeof *all);
    return (scene_t){{all, fixtures + bodies}};
}

bool picture_scene(PyObject *world, arena_t *arena, scene_t *out)
{
    artist_t self = {.arena = arena};
    bool is_drawn = layout_find(&self.layout, world, arena) && call_draw(&self, world) && list_bodies(&self, world) &&
                    make_entities(&self) && apply_choices(&self) && add_shadings(&self) && add_rectangles(&self);
    if (is_drawn) {
        point_ahead(&self);
        place_bodies(&self);
    }
    *out = is_drawn ? gather(&self) : (scene_t){0};
    free(self.fixtures);
    Py_XDECREF(self.choices);
    Py_XDECREF(self.bodies);
    layout_release(&self.layout);
    return is_drawn;
}
