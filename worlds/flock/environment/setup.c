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
    self->walker_of = alloc_zeroed(cast->count, sizeof *self->walker_of);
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

static void *carve(char **block, size_t count, size_t size)
{
    void *items = *block;
    *block += count * size;
    return items;
}

/* All the lists share one allocation, so that it is large enough for huge pages. The widest items come first. */
static void allocate_lists(flock_t *self)
{
    size_t count = self->count;
    size_t size = 2 * sizeof(vec2_t) + sizeof(size_t) + 5 * sizeof(double) + sizeof(int64_t) + 2 * sizeof(bool);
    char *block = self->lists = alloc_zeroed(count, size);
    alloc_prefer_huge_pages(block, count * size);
    flock_state_t *state = &self->state;
    self->bearings = carve(&block, count, sizeof(vec2_t));
    self->headings = carve(&block, count, sizeof(vec2_t));
    self->order = carve(&block, count, sizeof(size_t));
    state->radii.items = carve(&block, count, sizeof(double));
    state->bearings.items = carve(&block, count, sizeof(double));
    state->turns.items = carve(&block, count, sizeof(double));
    state->paces.items = carve(&block, count, sizeof(double));
    state->speeds.items = carve(&block, count, sizeof(double));
    state->standing.items = carve(&block, count, sizeof(int64_t));
    state->blocked.items = carve(&block, count, sizeof(bool));
    state->down.items = carve(&block, count, sizeof(bool));
    state->places.items = plane_save(self->plane).positions.items;
    state->places.count = state->radii.count = state->bearings.count = state->turns.count = state->paces.count = count;
    state->speeds.count = state->standing.count = state->blocked.count = state->down.count = count;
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
    allocate_lists(self);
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
    free(self->walker_of);
    free(self->lists);
    free(self);
}
