#include "common/rule_base.h"

#include <muster/names.h>
#include <muster/suggestion.h>

/* The sets of distance, or of angle. */
typedef struct {
    const char *name;
    const char **set_names;
    membership_t *sets;
    size_t count;
} variable_t;

typedef struct {
    arena_t *arena;
    variable_t distance, angle;
    const char **blamed;
    problem_t *problem;
} reader_t;

/* A set is found in any letter case, so two such names would mean the same one. */
static bool check_distinct(reader_t *self, const char *map, const char *const *names, size_t count)
{
    size_t repeat = names_find_repeat(names, count);
    if (repeat == count) {
        return true;
    }
    *self->blamed = arena_format(self->arena, "%s.%s", map, names[repeat]);
    return problem_set(self->problem, "differs from \"%s\" only in letter case",
                       names[names_find_any_case(names, count, names[repeat])]);
}

static bool check_sets(reader_t *self, const variable_t *variable)
{
    for (size_t i = 0; i < variable->count; i++) {
        if (!membership_check(variable->sets[i], self->problem)) {
            *self->blamed = arena_format(self->arena, "%s.%s", variable->name, variable->set_names[i]);
            return false;
        }
    }
    return check_distinct(self, variable->name, variable->set_names, variable->count);
}

static bool read_sets(reader_t *self, const flock_fuzzy_rules_t *written)
{
    size_t distances = written->distance.count;
    size_t angles = written->angle.count;
    membership_t *sets = ARENA_NEW(self->arena, membership_t, distances + angles);
    for (size_t i = 0; i < distances; i++) {
        sets[i] = (membership_t){written->distance.items[i].items, written->distance.items[i].count};
    }
    for (size_t i = 0; i < angles; i++) {
        sets[distances + i] = (membership_t){written->angle.items[i].items, written->angle.items[i].count};
    }
    self->distance = (variable_t){"distance", written->distance.names, sets, distances};
    self->angle = (variable_t){"angle", written->angle.names, sets + distances, angles};
    return check_sets(self, &self->distance) && check_sets(self, &self->angle);
}

static bool find_set(const variable_t *variable, const char *name, membership_t *out, problem_t *problem)
{
    size_t place = names_find_any_case(variable->set_names, variable->count, name);
    if (place < variable->count) {
        *out = variable->sets[place];
        return true;
    }
    suggestion_t meant = {.word = name};
    suggestion_offer_each(&meant, variable->set_names, variable->count);
    return problem_set(problem, "%s has no set \"%s\"%s", variable->name, name, suggestion_hint(&meant));
}

static bool read_avoidances(reader_t *self, const flock_fuzzy_rules_t *written, rule_base_t *out)
{
    out->avoidance_count = written->rules.count;
    out->avoidances = ARENA_NEW(self->arena, avoidance_rule_t, out->avoidance_count);
    for (size_t i = 0; i < out->avoidance_count; i++) {
        const flock_fuzzy_rule_t *given = &written->rules.items[i];
        avoidance_rule_t *rule = &out->avoidances[i];
        *rule = (avoidance_rule_t){.danger = given->danger, .turn = given->turn};
        if (!find_set(&self->distance, given->distance, &rule->distance, self->problem) ||
            !find_set(&self->angle, given->angle, &rule->angle, self->problem)) {
            *self->blamed = arena_format(self->arena, "rules.%zu", i);
            return false;
        }
    }
    return true;
}

static bool read_views(reader_t *self, const flock_fuzzy_rules_t *written, rule_base_t *out)
{
    out->view_count = written->view.count;
    out->views = ARENA_NEW(self->arena, view_rule_t, out->view_count);
    for (size_t i = 0; i < out->view_count; i++) {
        out->views[i].view = written->view.items[i];
        if (!find_set(&self->angle, written->view.names[i], &out->views[i].angle, self->problem)) {
            *self->blamed = arena_format(self->arena, "view.%s", written->view.names[i]);
            return false;
        }
    }
    return check_distinct(self, "view", written->view.names, written->view.count);
}

bool rule_base_read(arena_t *arena, const flock_fuzzy_rules_t *written, rule_base_t *out, const char **blamed,
                    problem_t *problem)
{
    reader_t reader = {.arena = arena, .blamed = blamed, .problem = problem};
    out->turn_step = written->turn_step;
    return read_sets(&reader, written) && read_avoidances(&reader, written, out) && read_views(&reader, written, out);
}
