/* One team's rules, checked and compiled. The world builds one to check the settings, and each player builds one to
 * choose its actions. */
#pragma once

#include "common/rules.h"

typedef struct rule_base rule_base_t;

/* `settings` must outlive it. On failure `blamed` is the dotted path of the fault, and lies in `scratch`. */
rule_base_t *rule_base_new(const ball_game_settings_t *settings, side_t side, arena_t *scratch, const char **blamed,
                           problem_t *problem);
void rule_base_destroy(rule_base_t **self);

/* Gives each reactive rule its strength, which is 0 where it does not match. `levels` has one for each emotion. */
void rule_base_strengths(rule_base_t *self, const outlook_t *outlook, const double *levels, double *strengths);

/* What one link of a reactive rule does at these levels: 1 strengthens the rule, -1 weakens it, and 0 does neither. */
int rule_base_push(const rule_base_t *self, size_t rule, size_t link, const double *levels);

/* How far a contagion rule reaches. */
double rule_base_range(rule_base_t *self, size_t contagion_rule);
