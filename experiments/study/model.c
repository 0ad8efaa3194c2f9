#include "experiments/study/model.h"

#include "experiments/study/terms.h"

#include <math.h>
#include <stdlib.h>

position_t position_of(const study_t *study, const point_t *point)
{
    position_t position = {0};
    for (size_t i = 0; i < study->factor_count; i++) {
        position.at[i] = point->levels[i]->number;
    }
    return position;
}

static double term_value(const term_t *self, const position_t *position)
{
    double product = 1;
    for (size_t i = 0; i < STUDY_MAX_FACTORS; i++) {
        for (int times = abs(self->powers[i]); times > 0; times--) {
            product = self->powers[i] > 0 ? product * position->at[i] : product / position->at[i];
        }
    }
    return product;
}

const char *term_name(const term_t *self, arena_t *arena, const study_t *study)
{
    const char *above = "";
    const char *below = "";
    for (size_t i = 0; i < study->factor_count; i++) {
        int power = self->powers[i];
        const char *name = study->factors[i].name;
        name = abs(power) > 1 ? arena_format(arena, "%s^%d", name, abs(power)) : name;
        above = power > 0 ? arena_format(arena, "%s%s%s", above, above[0] ? "*" : "", name) : above;
        below = power < 0 ? arena_format(arena, "%s/%s", below, name) : below;
    }
    return arena_format(arena, "%s%s", above[0] ? above : "1", below);
}

matrix_t model_matrix(const model_t *self, arena_t *arena, const position_t *positions, size_t count)
{
    matrix_t matrix = {ARENA_NEW(arena, double, count * self->term_count), count, self->term_count};
    for (size_t column = 0; column < matrix.columns; column++) {
        for (size_t row = 0; row < count; row++) {
            matrix.cells[column * count + row] = term_value(&self->terms[column], &positions[row]);
        }
    }
    return matrix;
}

double model_predict(const model_t *self, const double *coefficients, const position_t *position)
{
    double sum = 0;
    for (size_t i = 0; i < self->term_count; i++) {
        sum += coefficients[i] * term_value(&self->terms[i], position);
    }
    return sum;
}

/* The different positions of a design, which are the same in each of its groups. */
typedef struct {
    const study_t *study;
    position_t *positions;
    size_t count;
} support_t;

static support_t support_of(arena_t *arena, const design_t *design)
{
    support_t support = {design->study, ARENA_NEW(arena, position_t, design->point_count)};
    for (size_t i = 0; i < design->point_count; i++) {
        if (design->points[i].group == 0 && design->points[i].copy == 0) {
            support.positions[support.count++] = position_of(design->study, &design->points[i]);
        }
    }
    return support;
}

static size_t first_aliased(const model_t *model, const support_t *support)
{
    arena_t arena = {0};
    size_t index = regression_first_aliased(model_matrix(model, &arena, support->positions, support->count));
    arena_release(&arena);
    return index;
}

static bool reaches_zero(const support_t *support, size_t factor)
{
    double low = support->study->factors[factor].low;
    double high = support->study->factors[factor].high;
    for (size_t i = 0; i < support->count; i++) {
        low = fmin(low, support->positions[i].at[factor]);
        high = fmax(high, support->positions[i].at[factor]);
    }
    return low <= 0 && high >= 0;
}

static bool check_support(arena_t *arena, const model_t *model, const support_t *support, problem_t *problem)
{
    const study_t *study = support->study;
    for (size_t i = 0; i < model->term_count; i++) {
        for (size_t factor = 0; factor < study->factor_count; factor++) {
            if (model->terms[i].powers[factor] < 0 && reaches_zero(support, factor)) {
                return problem_set(problem, "the term %s has no value at %s=0, which the design reaches",
                                   term_name(&model->terms[i], arena, study), study->factors[factor].name);
            }
        }
    }
    size_t aliased = first_aliased(model, support);
    if (aliased == model->term_count) {
        return true;
    }
    return problem_set(problem,
                       "the design cannot tell the term %s from those before it (%zu terms with the constant, and %zu "
                       "different points); drop terms, or add levels",
                       term_name(&model->terms[aliased], arena, study), model->term_count, support->count);
}

static bool read_model(arena_t *arena, const value_t *source, const support_t *support, model_t *model,
                       problem_t *problem)
{
    const value_t *words = source->kind == VALUE_LIST ? source->items : source;
    for (size_t i = 0; i < (source->kind == VALUE_LIST ? source->count : 1); i++) {
        if (words[i].kind != VALUE_STRING) {
            return problem_set(problem, "expected terms, such as [quadratic, 1/speed]");
        }
        if (!terms_add(model, support->study, words[i].text, problem)) {
            return false;
        }
    }
    return model->term_count > 1 ? check_support(arena, model, support, problem)
                                 : problem_set(problem, "it has no terms; they are made of factors that are numbers");
}

static models_t usual_model(arena_t *arena, const support_t *support)
{
    static const char *const families[] = {"linear", "interactions", "quadratic", NULL};
    model_t *richest = ARENA_NEW(arena, model_t, 1);
    richest->term_count = 1;
    for (const char *const *family = families; *family; family++) {
        model_t model = {.name = *family, .term_count = 1};
        terms_add(&model, support->study, *family, &(problem_t){{0}});
        if (model.term_count > richest->term_count && first_aliased(&model, support) == model.term_count) {
            *richest = model;
        }
    }
    return (models_t){richest, richest->name ? 1 : 0};
}

bool models_read(arena_t *arena, const design_t *design, models_t *out, problem_t *problem)
{
    const value_t *source = value_get(&design->study->source, "models");
    support_t support = support_of(arena, design);
    if (!source) {
        *out = usual_model(arena, &support);
        return true;
    }
    if (source->kind != VALUE_MAP || source->count > MODEL_MAX_COUNT) {
        return value_reject(source, problem, "models: expected a map of up to %d, such as {mine: [linear, 1/speed]}",
                            MODEL_MAX_COUNT);
    }
    *out = (models_t){ARENA_NEW(arena, model_t, source->count), source->count};
    for (size_t i = 0; i < out->count; i++) {
        out->items[i] = (model_t){.name = value_key_at(source, i), .term_count = 1};
        if (!read_model(arena, value_at(source, i), &support, &out->items[i], problem)) {
            problem_write_prefix(problem, "the model \"%s\": ", out->items[i].name);
            return value_blame(value_at(source, i), problem);
        }
    }
    return true;
}
