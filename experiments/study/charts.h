/* The report's plots of means and of residuals. */
#pragma once

#include "experiments/study/findings.h"

/* A plot for each factor, all to one scale. A few groups get a line each. */
void charts_add_effects(buffer_t *out, const table_t *table, size_t metric, const finding_t *finding);

/* What was observed, and what is left over, against what the model predicts. */
void charts_add_residuals(buffer_t *out, const surface_t *surface);
