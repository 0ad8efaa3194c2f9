/* Finds a world's spaces, lays them side by side, and makes the scenery. */
#include "picture_parts.h"

/* Between two panels, and above the rows, as a share of the first panel's longer side. */
static const double GAP = 0.06;

const panel_t *layout_panel_of(const layout_t *self, const void *space)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->panels[i].space == space) {
            return &self->panels[i];
        }
    }
    return NULL;
}

static vec2_t to_picture(const panel_t *panel, vec2_t point)
{
    return vec2_step(panel->shift, point, panel->scale);
}

static double longer_side(drawing_frame_t frame)
{
    return maths_max(frame.high.x - frame.low.x, frame.high.y - frame.low.y);
}

static void add_panel(layout_t *self, space_t *space, const char *title)
{
    panel_t *panel = &self->panels[self->count++];
    *panel = (panel_t){(space_t *)Py_NewRef((PyObject *)space), title, .scale = 1};
    panel->frame = drawing_frame(layout_drawing(space));
    if (self->count > 1) {
        drawing_frame_t first = self->panels[0].frame;
        const panel_t *before = panel - 1;
        vec2_t corner = {to_picture(before, before->frame.high).x + GAP * longer_side(first), first.low.y};
        panel->scale = longer_side(first) / longer_side(panel->frame);
        panel->shift = vec2_step(corner, panel->frame.low, -panel->scale);
    }
}

/* A layer stands for its grid. */
static space_t *new_space(const layout_t *self, PyObject *object)
{
    space_t *space = Py_IS_TYPE(object, layer_type) ? ((layer_t *)object)->space : space_of(object);
    return space && self->count < PICTURE_MAX_SPACES && !layout_panel_of(self, space) ? space : NULL;
}

static void search(layout_t *self, PyObject *name, PyObject *object, arena_t *arena)
{
    const char *title = details_text(arena, name);
    space_t *space = new_space(self, object);
    if (!title) {
        return;
    }
    if (space) {
        add_panel(self, space, title);
    }
    bool is_list = PyList_Check(object);
    Py_ssize_t count = is_list || PyTuple_Check(object) ? Py_SIZE(object) : 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        space = new_space(self, is_list ? PyList_GetItem(object, i) : PyTuple_GetItem(object, i));
        if (space) {
            add_panel(self, space, arena_format(arena, "%s[%zd]", title, i));
        }
    }
    PyObject *key = NULL, *item = NULL;
    for (Py_ssize_t place = 0, i = 0; PyDict_Check(object) && PyDict_Next(object, &place, &key, &item); i++) {
        space = new_space(self, item);
        if (space) {
            const char *text = details_text(arena, key);
            add_panel(self, space, arena_format(arena, "%s[%s]", title, text ? text : arena_format(arena, "%zd", i)));
        }
    }
}

bool layout_find(layout_t *self, PyObject *world, arena_t *arena)
{
    self->count = 0;
    PyObject *attributes = PyObject_GenericGetDict(world, NULL);
    PyObject *name = NULL, *object = NULL;
    for (Py_ssize_t place = 0; attributes && PyDict_Next(attributes, &place, &name, &object);) {
        search(self, name, object, arena);
    }
    Py_XDECREF(attributes);
    return attributes != NULL;
}

void layout_release(layout_t *self)
{
    while (self->count > 0) {
        Py_CLEAR(self->panels[self->count - 1].space);
        self->count--;
    }
}

static void move_points(const panel_t *panel, vec3_t *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = vec2_raise(to_picture(panel, (vec2_t){points[i].x, points[i].y}), 0);
    }
}

static void resize(entity_t *entity, look_t usual, double scale)
{
    entity->look = entity->has_look ? entity->look : usual;
    entity->has_look = true;
    vec3_t size = entity->look.size;
    entity->look.size = (vec3_t){size.x * scale, size.y * scale, size.z * scale};
}

void layout_move(const layout_t *self, const panel_t *panel, entity_t *entity, look_t usual)
{
    if (panel == self->panels) {
        return;
    }
    move_points(panel, &entity->position, 1);
    move_points(panel, entity->segments.items, entity->segments.count);
    entity->raster.size = vec2_scale(entity->raster.size, panel->scale);
    if (!entity->has_raster && !entity->has_segments) {
        resize(entity, usual, panel->scale);
    }
}

void layout_rows(const layout_t *self, entity_t *const *bodies, size_t count, look_t usual)
{
    double usual_pitch = usual.size.x / 0.8, pitch = usual_pitch;
    double columns = maths_max(10, ceil(sqrt(2 * (double)count)));
    vec2_t corner = {-0.5, 0.5};
    if (self->count > 0 && count > 0) { /* they shrink to fit in a block that is a quarter as high as it is wide */
        const panel_t *first = self->panels, *last = &self->panels[self->count - 1];
        double side = longer_side(first->frame);
        double width = maths_max(side, to_picture(last, last->frame.high).x - first->frame.low.x);
        pitch = maths_min(pitch, width / ceil(sqrt(4 * (double)count)));
        columns = round(width / pitch);
        corner = (vec2_t){first->frame.low.x, first->frame.low.y - GAP * side};
    }
    for (size_t i = 0; i < count; i++) {
        size_t row = i / (size_t)columns;
        vec2_t seat = {(double)(i % (size_t)columns) + 0.5, -(double)row - 0.5};
        bodies[i]->position = vec2_raise(vec2_step(corner, seat, pitch), 0);
        if (pitch < usual_pitch) {
            resize(bodies[i], usual, pitch / usual_pitch);
        }
    }
}

bool picture_scenery(PyObject *world, arena_t *arena, scenery_t *out)
{
    layout_t layout;
    bool is_found = layout_find(&layout, world, arena);
    *out = drawing_scenery(layout.count > 0 ? layout_drawing(layout.panels[0].space) : (drawing_t){0}, arena);
    for (size_t i = 1; i < layout.count; i++) {
        scenery_t part = drawing_scenery(layout_drawing(layout.panels[i].space), arena);
        for (size_t m = 0; m < part.meshes.count; m++) {
            mesh_t *mesh = &part.meshes.items[m];
            move_points(&layout.panels[i], mesh->points.items, mesh->points.count);
            out->meshes.items = arena_extend(arena, out->meshes.items, out->meshes.count, sizeof *mesh);
            out->meshes.items[out->meshes.count++] = *mesh;
        }
    }
    layout_release(&layout);
    return is_found;
}
