/* The terms of a response surface: products of powers of the numeric factors, in their own units. */
#pragma once

#include "experiments/study/design.h"
#include "experiments/study/regression.h"

enum { MODEL_MAX_TERMS = 128, MODEL_MAX_COUNT = 8, MODEL_MAX_POWER = 4 };

typedef struct {
    int powers[STUDY_MAX_FACTORS];
} term_t;

typedef struct {
    const char *name;
    term_t terms[MODEL_MAX_TERMS]; /* the first is the constant */
    size_t term_count;
} model_t;

typedef struct {
    model_t *items;
    size_t count;
} models_t;

/* A number for each factor; those of the factors that are no numbers mean nothing. */
typedef struct {
    double at[STUDY_MAX_FACTORS];
} position_t;

position_t position_of(const study_t *study, const point_t *point);

/* The study's models, each of which the design can fit. If it names none: the richest usual one that the design can
 * fit, or none when no factor is a number. */
bool models_read(arena_t *arena, const design_t *design, models_t *out, problem_t *problem);

/* As in "speed^2" or "speed/area". */
const char *term_name(const term_t *self, arena_t *arena, const study_t *study);

/* A row for each position, and a column for each term. */
matrix_t model_matrix(const model_t *self, arena_t *arena, const position_t *positions, size_t count);

double model_predict(const model_t *self, const double *coefficients, const position_t *position);
