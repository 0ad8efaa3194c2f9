#include "environment/gbots.h"

#include <muster/maths.h>

enum { RIM_POINTS = 96, ARROWS_ACROSS = 29, FIELD_COLOUR = 0x4f8fb8 };

static const double planet_z = -0.05;
static const double field_z = -0.1;

/* The share of the recovery radius that the arrows cover, and the pull in m/s² at which one has half its length. */
static const double field_share = 0.65;
static const double middling_pull = 2;

/* From a point inside a circle to its rim. */
static double distance_out(vec2_t from, vec2_t way, vec2_t centre, double radius)
{
    vec2_t offset = vec2_sub(from, centre);
    double ahead = vec2_dot(offset, way);
    return sqrt(maths_max(0, ahead * ahead - vec2_dot(offset, offset) + radius * radius)) - ahead;
}

/* Only the part within `bound` of the origin, so that the camera does not try to fit a planet that serves as flat
 * ground. */
static mesh_t draw_planet(const gbots_planet_settings_t *planet, double bound, arena_t *arena)
{
    double distance = vec2_length(planet->at);
    double middle = (maths_max(distance - planet->radius, -bound) + maths_min(distance + planet->radius, bound)) / 2;
    vec2_t hub = vec2_scale(vec2_unit(planet->at), middle);
    mesh_t mesh = {.points = {ARENA_NEW(arena, vec3_t, RIM_POINTS + 1), RIM_POINTS + 1},
                   .triangles.items = ARENA_NEW(arena, int64_t, (size_t)3 * RIM_POINTS),
                   .has_colour = true,
                   .colour = planet->has_colour ? planet->colour : GBOTS_PLANET_COLOUR};
    mesh.points.items[RIM_POINTS] = vec2_raise(hub, planet_z);
    for (int i = 0; i < RIM_POINTS; i++) {
        vec2_t way = vec2_polar(2 * M_PI * i / RIM_POINTS, 1);
        double length =
            maths_min(distance_out(hub, way, planet->at, planet->radius), distance_out(hub, way, (vec2_t){0}, bound));
        mesh.points.items[i] = vec2_raise(vec2_step(hub, way, length), planet_z);
        mesh.triangles.items[mesh.triangles.count++] = RIM_POINTS;
        mesh.triangles.items[mesh.triangles.count++] = i;
        mesh.triangles.items[mesh.triangles.count++] = (i + 1) % RIM_POINTS;
    }
    return mesh;
}

/* The outer edge of what the planet sweeps, so that the camera takes all of it in. */
static mesh_t draw_orbit(const gbots_planet_settings_t *planet, arena_t *arena)
{
    double radius = vec2_distance(planet->at, planet->orbit.around) + planet->radius;
    mesh_t mesh = {.points = {ARENA_NEW(arena, vec3_t, RIM_POINTS), RIM_POINTS},
                   .lines.items = ARENA_NEW(arena, int64_t, (size_t)2 * RIM_POINTS),
                   .has_colour = true,
                   .colour = planet->has_colour ? planet->colour : GBOTS_PLANET_COLOUR};
    for (int i = 0; i < RIM_POINTS; i++) {
        vec2_t point = vec2_add(planet->orbit.around, vec2_polar(2 * M_PI * i / RIM_POINTS, radius));
        mesh.points.items[i] = vec2_raise(point, field_z);
        mesh.lines.items[mesh.lines.count++] = i;
        mesh.lines.items[mesh.lines.count++] = (i + 1) % RIM_POINTS;
    }
    return mesh;
}

static void add_arrow(mesh_t *mesh, vec2_t middle, vec2_t span)
{
    vec2_t tip = vec2_step(middle, span, 0.5);
    vec2_t neck = vec2_step(tip, span, -0.3);
    vec2_t ends[] = {vec2_step(middle, span, -0.5), vec2_step(neck, vec2_left(span), 0.15),
                     vec2_step(neck, vec2_left(span), -0.15)};
    int64_t tip_index = (int64_t)mesh->points.count;
    mesh->points.items[mesh->points.count++] = vec2_raise(tip, field_z);
    for (size_t i = 0; i < 3; i++) {
        mesh->lines.items[mesh->lines.count++] = tip_index;
        mesh->lines.items[mesh->lines.count++] = (int64_t)mesh->points.count;
        mesh->points.items[mesh->points.count++] = vec2_raise(ends[i], field_z);
    }
}

static mesh_t draw_field(const gravity_t *field, double extent, arena_t *arena)
{
    size_t most = (size_t)ARROWS_ACROSS * ARROWS_ACROSS;
    mesh_t mesh = {.points.items = ARENA_NEW(arena, vec3_t, 4 * most),
                   .lines.items = ARENA_NEW(arena, int64_t, 6 * most),
                   .has_colour = true,
                   .colour = FIELD_COLOUR,
                   .overlay = "gravity"};
    double spacing = 2 * extent / ARROWS_ACROSS;
    for (int row = 0; row < ARROWS_ACROSS; row++) {
        for (int column = 0; column < ARROWS_ACROSS; column++) {
            vec2_t at = {(column + 0.5) * spacing - extent, (row + 0.5) * spacing - extent};
            const planet_t *planet = gravity_nearest_planet(field, at);
            if (vec2_length(at) <= extent && (!planet || planet_altitude(planet, at) > spacing / 3)) {
                vec2_t pull = gravity_at(field, at);
                add_arrow(&mesh, at, vec2_scale(pull, spacing / (vec2_length(pull) + middling_pull)));
            }
        }
    }
    return mesh;
}

scenery_t gbots_scenery(const gbots_t *self, arena_t *arena)
{
    const gbots_settings_t *settings = self->settings;
    scenery_t scenery = {.up = UP_AXIS_Z,
                         .meshes.items = ARENA_NEW(arena, mesh_t, settings->planets.count + 1),
                         .score = "lives.*",
                         .flat = true};
    for (size_t i = 0; i < settings->planets.count; i++) {
        const gbots_planet_settings_t *planet = &settings->planets.items[i];
        scenery.meshes.items[scenery.meshes.count++] =
            planet->has_orbit ? draw_orbit(planet, arena) : draw_planet(planet, settings->recovery_radius, arena);
    }
    if (self->field.law != GRAVITY_NONE && !self->field.moves) {
        scenery.meshes.items[scenery.meshes.count++] =
            draw_field(&self->field, field_share * settings->recovery_radius, arena);
    }
    return scenery;
}
