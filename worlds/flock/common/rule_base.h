/* A scenario's fuzzy rules, with their names looked up. The world checks them, and the walkers reason by them. */
#pragma once

#include "common/fuzzy/membership.h"
#include "concepts/flock.h"

typedef struct {
    membership_t distance, angle;
    double danger, turn;
} avoidance_rule_t;

typedef struct {
    membership_t angle;
    double view;
} view_rule_t;

typedef struct {
    avoidance_rule_t *avoidances;
    size_t avoidance_count;
    view_rule_t *views;
    size_t view_count;
    double turn_step;
} rule_base_t;

/* The result points into `written`. On failure `blamed` is the path within it that is at fault, and is in `arena`. */
bool rule_base_read(arena_t *arena, const flock_fuzzy_rules_t *written, rule_base_t *out, const char **blamed,
                    problem_t *problem);
