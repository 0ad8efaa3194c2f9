#include "experiments/study/misspelling.h"

#include "common/text.h"
#include "environment/override.h"

#include <muster/suggestion.h>
#include <string.h>

/* A field may be left to its default, and the environment has refused those that a type lacks. */
static bool is_declared(const value_t *ontology, const char *key)
{
    for (size_t i = 0; i < ontology->count; i++) {
        const value_t *fields = value_get(&ontology->items[i], "fields");
        for (size_t j = 0; fields && j < fields->count; j++) {
            if (strcasecmp(value_text_or(value_get(&fields->items[j], "name"), ""), key) == 0) {
                return true;
            }
        }
    }
    return false;
}

static const char *near_key_in(const value_t *map, const char *key)
{
    suggestion_t meant = {.word = key};
    for (size_t i = 0; i < map->count; i++) {
        if (suggestion_is_near_miss(key, value_key_at(map, i))) {
            suggestion_offer(&meant, value_key_at(map, i));
        }
    }
    return meant.nearest;
}

static const value_t *child_of(const value_t *node, const char *key)
{
    int64_t index = 0;
    bool is_item = node->kind == VALUE_LIST && text_to_int(key, &index) && index >= 0 && index < node->count;
    return is_item ? &node->items[index] : value_get_any_case(node, key);
}

static bool check_path(arena_t *arena, const value_t *scenario, const char *path, const value_t *ontology,
                       problem_t *problem)
{
    const value_t *node = scenario;
    bool is_setting = false;
    for (char *rest = arena_string(arena, path); rest;) {
        const char *key = strsep(&rest, ".");
        const value_t *child = child_of(node, key);
        if (!child) {
            const char *meant = is_setting && node->kind == VALUE_MAP ? near_key_in(node, key) : NULL;
            return !meant || is_declared(ontology, key) ||
                   problem_set(problem,
                               "%s: the scenario has no setting \"%s\" (did you mean \"%s\"?); if it is a new one, "
                               "give it a value in the scenario first",
                               path, key, meant);
        }
        is_setting = is_setting || strcasecmp(key, "settings") == 0;
        node = child;
    }
    return true;
}

/* Each path is checked against the scenario with only its enclosing paths applied. Siblings are left out, since nothing
 * tells which of two new settings is the misspelt one. */
static bool check_and_apply(arena_t *arena, value_t *scenario, const value_t *settings, const value_t *ontology,
                            problem_t *problem)
{
    const value_t before = *scenario;
    size_t outer = 0;
    for (size_t i = 0; i < settings->count; i++) {
        const char *path = value_key_at(settings, i);
        outer = text_path_is_within(path, value_key_at(settings, outer)) ? outer : i;
        value_t known = before;
        for (size_t j = outer; j < i; j++) {
            if (text_path_is_within(path, value_key_at(settings, j))) {
                override_apply(arena, &known, value_key_at(settings, j), *value_at(settings, j), problem);
            }
        }
        if (!check_path(arena, &known, path, ontology, problem)) {
            return value_blame(value_at(settings, i), problem);
        }
        override_apply(arena, scenario, path, *value_at(settings, i), problem);
    }
    return true;
}

bool misspelling_check(arena_t *arena, const design_t *design, const point_t *point, value_t scenario,
                       const value_t *ontology, problem_t *problem)
{
    value_t fixed = settings_in_order(arena, &design->study->written->set);
    value_t varied = design_settings(design, arena, point);
    problem_t cause;
    bool sound = check_and_apply(arena, &scenario, &fixed, ontology, &cause) &&
                 check_and_apply(arena, &scenario, &varied, ontology, &cause);
    return sound || problem_set(problem, "%s", cause.text);
}
