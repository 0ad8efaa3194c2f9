#include "experiments/study/metric.h"

#include "common/text.h"

#include <math.h>
#include <muster/suggestion.h>
#include <string.h>

typedef struct {
    const value_t *reached;
    const char *rest;    /* of the path, where it leads nowhere; NULL if it was followed to its end */
    char comparison;     /* '=', '<', '>', or 0 for none */
    bool or_equal;       /* it is "<=" or ">=" */
    const char *operand; /* what follows the comparison */
} trail_t;

static bool has_threshold(trail_t trail)
{
    return trail.comparison == '<' || trail.comparison == '>';
}

static trail_t follow(arena_t *arena, const value_t *metrics, const char *name)
{
    size_t length = strcspn(name, "=<>");
    trail_t trail = {.reached = metrics, .comparison = name[length]};
    trail.or_equal = has_threshold(trail) && name[length + 1] == '=';
    trail.operand = trail.comparison ? name + length + 1 + trail.or_equal : "";
    trail.operand += strspn(trail.operand, has_threshold(trail) ? " " : "");
    while (has_threshold(trail) && length > 0 && name[length - 1] == ' ') {
        length--;
    }
    char *path = arena_format(arena, "%.*s", (int)length, name);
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

/* NaN unless the operand is a finite number. */
static double threshold_of(trail_t trail)
{
    double threshold = 0;
    return text_to_real(trail.operand, &threshold) ? threshold : (double)NAN;
}

static double compare_with_threshold(trail_t trail, double number)
{
    double threshold = threshold_of(trail);
    if (isnan(number) || isnan(threshold)) {
        return NAN;
    }
    return number == threshold ? trail.or_equal : (number > threshold) == (trail.comparison == '>');
}

double metric_number(const value_t *metrics, const char *name)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    double number = trail.rest ? (double)NAN : number_of(trail.reached);
    if (has_threshold(trail)) {
        number = compare_with_threshold(trail, number);
    } else if (trail.comparison) {
        number = text_of(trail) && strcasecmp(text_of(trail), trail.operand) == 0;
    }
    arena_release(&arena);
    return number;
}

bool metric_is_yes_or_no(const value_t *metrics, const char *name)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    bool is_yes_or_no = trail.comparison || (!trail.rest && trail.reached->kind == VALUE_BOOL);
    arena_release(&arena);
    return is_yes_or_no;
}

const char *metric_text(const value_t *metrics, const char *name)
{
    arena_t arena = {0};
    trail_t trail = follow(&arena, metrics, name);
    const char *text = trail.comparison ? NULL : text_of(trail);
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
    } else if (trail.comparison == '=') {
        problem_write(problem, "the metric \"%s\" has an \"=\", which is only for text%s", name, buffer_text(&keys));
    } else if (has_threshold(trail)) {
        problem_write(problem, "the metric \"%s\" has a \"%c\", which is only for numbers%s", name, trail.comparison,
                      buffer_text(&keys));
    } else {
        problem_write(problem, "the metric \"%s\" is no number%s", name, buffer_text(&keys));
    }
    buffer_release(&keys);
    return false;
}

static bool check(trail_t trail, const char *name, problem_t *problem)
{
    if (has_threshold(trail) && isnan(threshold_of(trail))) {
        return problem_set(problem, "the metric \"%s\" needs a number after its \"%c\"", name, trail.comparison);
    }
    bool is_number = !trail.rest && trail.comparison != '=' && !isnan(number_of(trail.reached));
    bool is_text = !has_threshold(trail) && text_of(trail);
    return is_number || is_text || trail.reached->kind == VALUE_NIL || reject(trail, name, problem);
}

bool metric_check(const value_t *metrics, const char *name, problem_t *problem)
{
    arena_t arena = {0};
    bool is_possible = check(follow(&arena, metrics, name), name, problem);
    arena_release(&arena);
    return is_possible;
}
