/* Reads a model's terms as a study file spells them. */
#pragma once

#include "experiments/study/model.h"

/* `word` is a family (linear, interactions, quadratic, reciprocals) or one term, such as "speed^2/area". Terms that
 * the model has already are passed over. */
bool terms_add(model_t *model, const study_t *study, const char *word, problem_t *problem);
