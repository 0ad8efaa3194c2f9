#include "common/rules.h"

#include "common/bodies/body.h"

#include <muster/names.h>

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
        field.planets[field.planet_count++] = (planet_t){planet->at, mass, planet->radius};
    }
    return field;
}
