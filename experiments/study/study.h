/* A study file, read and checked as far as can be without its scenario. All of it lies in one arena. */
#pragma once

#include "concepts/formats.h"
#include "experiments/study/factor.h"

enum { STUDY_MAX_FACTORS = 10 };

typedef struct {
    const written_study_t *written;
    value_t source;     /* the same with origins, for error messages */
    value_t as_written; /* that again, with its maps in the file's order */
    const char *title;
    factor_t factors[STUDY_MAX_FACTORS];
    size_t factor_count;
    size_t range_count; /* of the factors with a range */
    const char *const *metrics;
    size_t metric_count;
} study_t;

/* Factors and models come in the order of their names, however the file has them. */
bool study_read(arena_t *arena, bytes_t saved, const char *file, study_t *out, problem_t *problem);

/* Puts them in the order that they have in `model`, a study file too. */
bool study_arrange(arena_t *arena, study_t *self, const value_t *model, problem_t *problem);

/* Sets a problem at the line of a dotted path of the file, and yields false. */
#define study_reject(self, path, problem, ...) \
    value_reject(value_nearest(&(self)->source, (path)), (problem), __VA_ARGS__)
