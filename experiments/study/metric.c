#include "experiments/study/metric.h"

#include <math.h>
#include <muster/suggestion.h>
#include <string.h>

typedef struct {
    const value_t *reached;
    const char *rest;   /* of the path, where it leads nowhere; NULL if it was followed to its end */
    const char *wanted; /* what follows "=", or NULL */
} trail_t;

static trail_t follow(arena_t *arena, const value_t *metrics, const char *name)
{
    char *wanted = arena_string(arena, name);
    char *path = strsep(&wanted, "=");
    trail_t trail = {.reached = metrics, .wanted = wanted};
    while (path && !trail.rest) {
        const char *key = strsep(&path, ".");
        const value_t *child = value_nearest(trail.reached, key);
        trail.rest = child == trail.reached ? key : NULL;
        trail.reached = child;
    }
    return trail;
}

static double number_of(const value_t *value)
{
    return value->kind == VALUE_BOOL ? value->boolean : value_real_or(value, (double)NAN);
}

static const char *text_of(trail_t trail)
{
    return trail.rest ? NULL : value_text_or(trail.reached, NULL);
}

double metric_number(const value_t *metrics, const char *name)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    double number = trail.rest ? (double)NAN : number_of(trail.reached);
    if (trail.wanted) {
        number = text_of(trail) && strcasecmp(text_of(trail), trail.wanted) == 0;
    }
    arena_release(&arena);
    return number;
}

const char *metric_text(const value_t *metrics, const char *name)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    const char *text = trail.wanted ? NULL : text_of(trail);
    arena_release(&arena);
    return text;
}

static bool reject(trail_t trail, const char *name, problem_t *problem)
{
    buffer_t keys = {0};
    suggestion_t meant = {.word = trail.rest ? trail.rest : ""};
    for (size_t i = 0; trail.reached->kind == VALUE_MAP && i < trail.reached->count; i++) {
        const char *key = value_key_at(trail.reached, i);
        suggestion_offer(&meant, key);
        buffer_format(&keys, "%s%s", i ? ", " : trail.rest ? "; there are " : "; it holds ", key);
    }
    if (trail.rest) {
        problem_write(problem, "unknown metric \"%s\"%s%s", name, suggestion_hint(&meant), buffer_text(&keys));
    } else if (trail.wanted) {
        problem_write(problem, "the metric \"%s\" has an \"=\", which is only for text%s", name, buffer_text(&keys));
    } else {
        problem_write(problem, "the metric \"%s\" is no number%s", name, buffer_text(&keys));
    }
    buffer_release(&keys);
    return false;
}

bool metric_check(const value_t *metrics, const char *name, problem_t *problem)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    bool is_number = !trail.rest && !trail.wanted && !isnan(number_of(trail.reached));
    bool is_possible = is_number || text_of(trail) || trail.reached->kind == VALUE_NIL || reject(trail, name, problem);
    arena_release(&arena);
    return is_possible;
}
