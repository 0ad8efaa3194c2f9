/* A model's terms in coded units, in which a factor goes from -1 to 1 over its range. In their own units, a linear
 * coefficient beside a square or a product is the slope where the factors are 0, which may be far from every run. */
#pragma once

#include "experiments/study/model.h"

/* As model_matrix(). Its columns give the same surface as those, with other coefficients. */
matrix_t coding_matrix(const model_t *model, const study_t *study, arena_t *arena, const position_t *positions,
                       size_t count);
