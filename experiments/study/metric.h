/* A metric as a study names it: a dotted path into a run's metrics, or a comparison, which is 1 where it holds and
 * otherwise 0. That is PATH=TEXT, or PATH>NUMBER and likewise with <, >= and <=. */
#pragma once

#include <muster/value.h>

/* NaN when the run has no such number. */
double metric_number(const value_t *metrics, const char *name);

/* Whether it is a comparison, or leads to true or false. */
bool metric_is_yes_or_no(const value_t *metrics, const char *name);

/* NULL unless the name leads to text. */
const char *metric_text(const value_t *metrics, const char *name);

/* Whether a run that begins with `metrics` can end with this one. Nil stands there for what the run fills in later. */
bool metric_check(const value_t *metrics, const char *name, problem_t *problem);
