#include "common/rules.h"

#include "common/bodies/body.h"

#include <muster/names.h>

/* What a moving planet carries on top of another body is never exactly as fast as the planet. In m/s. */
static const double carried_speed = 1e-3;

const gbots_material_t *gbots_find_material(const gbots_settings_t *settings, const char *name)
{
    size_t place = names_find_any_case(settings->materials.names, settings->materials.count, name);
    return place < settings->materials.count ? &settings->materials.items[place] : NULL;
}

gravity_t gbots_field(const gbots_settings_t *settings)
{
    static const gravity_law_t laws[] = {[GBOTS_GRAVITY_LAW_INVERSE_SQUARE] = GRAVITY_INVERSE_SQUARE,
                                         [GBOTS_GRAVITY_LAW_UNIFORM] = GRAVITY_UNIFORM,
                                         [GBOTS_GRAVITY_LAW_NONE] = GRAVITY_NONE};
    gravity_t field = {
        .law = laws[settings->gravity], .uniform = settings->uniform_gravity, .drag = settings->air_resistance};
    if (field.law == GRAVITY_UNIFORM && field.uniform.x == 0 && field.uniform.y == 0) {
        field.law = GRAVITY_NONE;
    }
    for (size_t i = 0; i < settings->planets.count && i < GRAVITY_MAX_PLANETS; i++) {
        const gbots_planet_settings_t *planet = &settings->planets.items[i];
        const gbots_material_t *material = gbots_find_material(settings, planet->material);
        double mass = planet->has_mass ? planet->mass : disc_mass(material ? material->density : 0, planet->radius);
        double rate = planet->has_orbit ? (planet->orbit.clockwise ? -2 : 2) * M_PI / planet->orbit.period_s : 0;
        field.planets[field.planet_count++] =
            (planet_t){planet->at, settings->gravitational_constant * mass, planet->radius, planet->orbit.around, rate};
        field.moves = field.moves || planet->has_orbit;
    }
    return field;
}

bool gbots_keeps_pace_with_ground(const gravity_t *field, vec2_t at, vec2_t velocity)
{
    return vec2_distance(velocity, gravity_ground_velocity(field, at)) <= (field->moves ? carried_speed : 0);
}
