/* Finds the faults of a rules file, and says where in the settings each is. Only rule_base.c uses this. */
#pragma once

#include "common/rules.h"

typedef struct {
    const rules_t *rules;
    const char *root; /* the path of the rules */
    arena_t *scratch;
    const char **blamed;
    problem_t *problem;
} rule_checker_t;

#define PLACE(self, format, ...) arena_format((self)->scratch, "%s." format, (self)->root, __VA_ARGS__)
#define REJECT(self, place, ...) (*(self)->blamed = (place), problem_set((self)->problem, __VA_ARGS__))

/* Checks all that needs no expression to be read: names, thresholds and actions. */
bool check_rule_structure(const rule_checker_t *self);

/* Without a rule for each mode, and one to get up and one to get the ball, a match would come to a standstill.
 * `can_fire` has an item for each reactive rule. */
bool check_rule_coverage(const rule_checker_t *self, const bool *can_fire);
