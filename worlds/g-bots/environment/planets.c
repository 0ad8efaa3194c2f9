#include "environment/gbots.h"

/* In m/s² and m/s. */
static const double max_uniform_gravity = 1000;
static const double max_surface_gravity = 10000;
static const double max_orbital_speed = 100;

static const char *path_of(const gbots_settings_t *settings, size_t planet, const char *key, arena_t *arena)
{
    return arena_format(arena, "settings.planets.%s.%s", settings->planets.names[planet], key);
}

static bool check_pull(const world_setup_t *setup, size_t index, arena_t *arena, problem_t *problem)
{
    const gbots_settings_t *settings = setup->settings;
    const gbots_planet_settings_t *planet = &settings->planets.items[index];
    double constant = settings->gravitational_constant;
    double own = gbots_field(settings).planets[index].mass / constant / (planet->radius * planet->radius);
    bool is_heavy = planet->has_mass && own > max_surface_gravity;
    return own * constant <= max_surface_gravity || (!planet->has_mass && constant <= 1) ||
           world_reject(setup, is_heavy ? path_of(settings, index, "mass", arena) : "settings.gravitational_constant",
                        problem, "gives a surface gravity of %.3g m/s^2, and the limit is %g", own * constant,
                        max_surface_gravity);
}

bool gbots_check_gravity(const world_setup_t *setup, problem_t *problem)
{
    const gbots_settings_t *settings = setup->settings;
    arena_t arena = {0};
    bool sound = vec2_length(settings->uniform_gravity) <= max_uniform_gravity ||
                 world_reject(setup, "settings.uniform_gravity", problem, "is over %g m/s^2", max_uniform_gravity);
    for (size_t i = 0; sound && i < settings->planets.count; i++) {
        sound = check_pull(setup, i, &arena, problem);
    }
    arena_release(&arena);
    return sound;
}

static double widest_body(const gbots_settings_t *settings)
{
    double radius = settings->bot.radius;
    for (size_t i = 0; i < settings->rocks.count; i++) {
        radius = maths_max(radius, settings->rocks.items[i].radius);
    }
    return 2 * radius;
}

/* Nothing stops a planet, so it must leave room for whatever it carries. */
static bool check_orbit(const world_setup_t *setup, const gravity_t *field, size_t index, const char *path,
                        problem_t *problem)
{
    const gbots_settings_t *settings = setup->settings;
    const planet_t *planet = &field->planets[index];
    double room = widest_body(settings), speed = vec2_length(planet_velocity(planet));
    double reach = vec2_length(planet->hub) + vec2_distance(planet->position, planet->hub) + planet->radius + room;
    if (!(reach <= settings->recovery_radius)) {
        return world_reject(setup, path, problem, "needs a recovery_radius of at least %.4g m", reach);
    }
    if (speed > max_orbital_speed) {
        return world_reject(setup, path, problem, "gives a speed of %.3g m/s, and the limit is %g", speed,
                            max_orbital_speed);
    }
    for (size_t other = 0; other < field->planet_count; other++) {
        if (other != index && planet_least_gap(planet, &field->planets[other]) < room) {
            return world_reject(setup, path, problem,
                                "can bring it within %g m of planet %s, which leaves no room for a bot or a rock", room,
                                settings->planets.names[other]);
        }
    }
    return true;
}

bool gbots_check_orbits(const world_setup_t *setup, problem_t *problem)
{
    const gbots_settings_t *settings = setup->settings;
    gravity_t field = gbots_field(settings);
    arena_t arena = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < field.planet_count; i++) {
        sound = !settings->planets.items[i].has_orbit ||
                check_orbit(setup, &field, i, path_of(settings, i, "orbit", &arena), problem);
    }
    arena_release(&arena);
    return sound;
}
