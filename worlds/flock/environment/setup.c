#include "environment/flock.h"

#include "common/rule_base.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/maths.h>
#include <stdlib.h>
#include <string.h>

static bool is_walker(const agent_entry_t *entry)
{
    return strcmp(entry->role, WALKER_ROLE) == 0;
}

static bool check_sizes(const world_setup_t *setup, problem_t *problem)
{
    const flock_settings_t *settings = setup->settings;
    if (settings->min_radius > settings->max_radius) {
        return world_reject(setup, "settings.min_radius", problem, "%g is more than max_radius, which is %g",
                            settings->min_radius, settings->max_radius);
    }
    return settings->utilisation <= PLACEMENT_MAX_UTILISATION ||
           world_reject(setup, "settings.utilisation", problem, "%g cannot be packed; the most is %g",
                        settings->utilisation, PLACEMENT_MAX_UTILISATION);
}

bool flock_headcount(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem)
{
    const flock_settings_t *settings = setup->settings;
    if (!is_walker(entry)) {
        return world_reject(setup, "agents", problem, "only a %s can fill the floor, not a %s", WALKER_ROLE,
                            entry->role);
    }
    if (!check_sizes(setup, problem)) {
        return false;
    }
    double count = maths_max(1, round(settings->utilisation * settings->area / placement_footprint(settings)));
    if (count > CAST_MAX_AGENTS) {
        return world_reject(setup, "settings.area", problem,
                            "%g at a utilisation of %g takes %.0f walkers; the most is %d", settings->area,
                            settings->utilisation, count, CAST_MAX_AGENTS);
    }
    *out = (int64_t)count;
    return true;
}

/* On a narrower floor a walker could see or meet one neighbour both ways round. */
static bool check_reach(const world_setup_t *setup, problem_t *problem)
{
    const flock_settings_t *settings = setup->settings;
    double step = settings->speed / setup->tick_rate;
    double side = 2 * (2 * settings->max_radius + maths_max(settings->sight, step));
    return settings->area > side * side ||
           world_reject(setup, "settings.area", problem,
                        "%g is too small: with radii up to %g, a sight of %g and steps of %g it must be more than %g",
                        settings->area, settings->max_radius, settings->sight, step, side * side);
}

static bool anyone_is_fuzzy(arena_t *arena, const world_setup_t *setup)
{
    bool fuzzy = ((const flock_settings_t *)setup->settings)->rules == FLOCK_RULES_FUZZY;
    for (size_t i = 0; !fuzzy && i < setup->cast->count; i++) {
        const agent_entry_t *entry = setup->cast->actors[i].entry;
        if (is_walker(entry)) {
            const flock_walker_settings_t *own = bind_value(arena, FLOCK_WALKER_SETTINGS_TYPE, &entry->settings);
            fuzzy = own->has_rules && own->rules == FLOCK_RULES_FUZZY;
        }
    }
    return fuzzy;
}

static bool check_fuzzy_rules(arena_t *arena, const world_setup_t *setup, problem_t *problem)
{
    const flock_settings_t *settings = setup->settings;
    if (!settings->has_fuzzy) {
        return !anyone_is_fuzzy(arena, setup) ||
               world_reject(setup, "settings", problem, "fuzzy walkers need their sets and rules, under \"fuzzy\"");
    }
    rule_base_t rules;
    const char *blamed = NULL;
    problem_t cause;
    return rule_base_read(arena, &settings->fuzzy, &rules, &blamed, &cause) ||
           world_reject(setup, arena_format(arena, "settings.fuzzy.%s", blamed), problem, "%s", cause.text);
}

bool flock_configure(flock_t *self, const world_setup_t *setup, problem_t *problem)
{
    arena_t arena = {0};
    bool sound =
        check_sizes(setup, problem) && check_reach(setup, problem) && check_fuzzy_rules(&arena, setup, problem);
    arena_release(&arena);
    if (sound) {
        self->settings = setup->settings;
        self->cast = setup->cast;
        self->tick_rate = setup->tick_rate;
        self->edge_of_vision = maths_cos(to_radians(self->settings->vision / 2));
    }
    return sound;
}

static void list_walkers(flock_t *self, const cast_t *cast)
{
    self->agent_count = cast->count;
    self->walker_of = ARENA_NEW(&self->arena, int32_t, cast->count);
    for (size_t i = 0; i < cast->count; i++) {
        self->walker_of[i] = is_walker(cast->actors[i].entry) ? (int32_t)self->count++ : -1;
    }
}

/* A bucket holds about two walkers, so that a search costs the same however thin the crowd is. */
static bool lay_floor(flock_t *self, problem_t *problem)
{
    double side = sqrt(self->settings->area);
    double buckets_a_side = 1 + floor(sqrt((double)self->count / 2));
    self->plane = plane_new((plane_options_t){side, side, .is_torus = true, side / buckets_a_side}, problem);
    if (!self->plane) {
        return false;
    }
    if (self->count > 0) {
        /* Makes the plane allocate all its positions now, so that they never move. */
        floor_put(self, self->count - 1, (vec2_t){0, 0});
        plane_remove(self->plane, self->count - 1);
    }
    return true;
}

static void allocate_state(flock_t *self)
{
    arena_t *arena = &self->arena;
    size_t count = self->count;
    self->state = (flock_state_t){.places = {plane_save(self->plane).positions.items, count},
                                  .radii = {ARENA_NEW(arena, double, count), count},
                                  .bearings = {ARENA_NEW(arena, double, count), count},
                                  .turns = {ARENA_NEW(arena, double, count), count},
                                  .paces = {ARENA_NEW(arena, double, count), count},
                                  .speeds = {ARENA_NEW(arena, double, count), count},
                                  .blocked = {ARENA_NEW(arena, bool, count), count},
                                  .standing = {ARENA_NEW(arena, int64_t, count), count},
                                  .down = {ARENA_NEW(arena, bool, count), count}};
    self->bearings = ARENA_NEW(arena, vec2_t, count);
}

/* Counts that the scenario spells out may ask for more than `utilisation` does. */
static bool check_room(const flock_t *self, const world_setup_t *setup, problem_t *problem)
{
    double most = round(PLACEMENT_MAX_UTILISATION * self->settings->area / placement_footprint(self->settings));
    return (double)self->count <= most ||
           world_reject(setup, "settings.area", problem, "%zu walkers cannot be packed into %g; the most is %.0f",
                        self->count, self->settings->area, most);
}

static bool populate(flock_t *self, const world_setup_t *setup, random_t *random, problem_t *problem)
{
    list_walkers(self, setup->cast);
    if (!check_room(self, setup, problem) || !lay_floor(self, problem)) {
        return false;
    }
    allocate_state(self);
    if (setup->resumes) {
        return true;
    }
    if (!placement_scatter(self, random)) {
        return world_reject(setup, "settings.utilisation", problem,
                            "%zu walkers cannot be packed into an area of %g; lower it, or enlarge the area",
                            self->count, self->settings->area);
    }
    for (size_t i = 0; i < self->count; i++) {
        self->state.bearings.items[i] = self->settings->spread * (random_unit(random) - 0.5);
        flock_orient(self, i);
    }
    return true;
}

flock_t *flock_create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    flock_t *self = alloc_zeroed(1, sizeof *self);
    if (!flock_configure(self, setup, problem) || !populate(self, setup, random, problem)) {
        flock_destroy(self);
        return NULL;
    }
    return self;
}

void flock_destroy(flock_t *self)
{
    plane_destroy(&self->plane);
    arena_release(&self->arena);
    free(self);
}
