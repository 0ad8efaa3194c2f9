#include "experiments/study/coding.h"

#include "experiments/study/span.h"

#include <stdlib.h>

typedef struct {
    term_t term;
    bool is_centred[STUDY_MAX_FACTORS];
    double offset, scale; /* for the product of the other factors */
} coded_term_t;

static double to_power(double base, int power)
{
    double product = 1;
    for (int times = abs(power); times > 0; times--) {
        product = power > 0 ? product * base : product / base;
    }
    return product;
}

static double to_coded(double value, span_t span)
{
    return (2 * value - span.low - span.high) / (span.high - span.low);
}

static span_t span_of_power(const factor_t *factor, int power)
{
    span_t ends = span_with(span_with(SPAN_EMPTY, to_power(factor->low, power)), to_power(factor->high, power));
    return power > 0 && factor->low < 0 && factor->high > 0 ? span_with(ends, 0) : ends;
}

static span_t span_of_product(span_t a, span_t b)
{
    span_t span = span_with(span_with(SPAN_EMPTY, a.low * b.low), a.low * b.high);
    return span_with(span_with(span, a.high * b.low), a.high * b.high);
}

/* Centring multiplies out into terms of lower powers. The surface stays the same only if the model has them all. */
static bool has_lower_terms(const model_t *model, const coded_term_t *coded)
{
    size_t needed = 1;
    for (size_t i = 0; i < STUDY_MAX_FACTORS; i++) {
        needed *= coded->is_centred[i] ? (size_t)abs(coded->term.powers[i]) + 1 : 1;
    }
    for (const term_t *other = model->terms; other < model->terms + model->term_count; other++) {
        bool is_lower = true;
        for (size_t i = 0; is_lower && i < STUDY_MAX_FACTORS; i++) {
            int own = coded->term.powers[i];
            int power = other->powers[i];
            is_lower = coded->is_centred[i] ? power * own >= 0 && abs(power) <= abs(own) : power == own;
        }
        needed -= is_lower;
    }
    return needed == 0;
}

/* A term in which no factor can be centred is coded as a whole. In any other, what is not centred is only scaled. */
static coded_term_t code_term(const model_t *model, const study_t *study, term_t term)
{
    coded_term_t coded = {.term = term};
    bool is_any_centred = false;
    span_t rest = {1, 1};
    for (size_t i = 0; i < study->factor_count; i++) {
        if (term.powers[i] == 0) {
            continue;
        }
        coded.is_centred[i] = study->factors[i].low < study->factors[i].high;
        coded.is_centred[i] = coded.is_centred[i] && has_lower_terms(model, &coded);
        is_any_centred = is_any_centred || coded.is_centred[i];
        rest = coded.is_centred[i] ? rest : span_of_product(rest, span_of_power(&study->factors[i], term.powers[i]));
    }
    coded.offset = is_any_centred || rest.low == rest.high ? 0 : (rest.low + rest.high) / 2;
    coded.scale = (fabs(rest.low) > fabs(rest.high) && coded.offset == 0 ? rest.low : rest.high) - coded.offset;
    return coded;
}

static double coded_value(const coded_term_t *self, const study_t *study, const position_t *position)
{
    double centred = 1;
    double rest = 1;
    for (size_t i = 0; i < study->factor_count; i++) {
        int power = self->term.powers[i];
        int sign = power < 0 ? -1 : 1;
        if (self->is_centred[i]) {
            span_t span = span_of_power(&study->factors[i], sign);
            centred *= to_power(to_coded(to_power(position->at[i], sign), span), abs(power));
        } else {
            rest *= to_power(position->at[i], power);
        }
    }
    return centred * (rest - self->offset) / self->scale;
}

matrix_t coding_matrix(const model_t *model, const study_t *study, arena_t *arena, const position_t *positions,
                       size_t count)
{
    matrix_t matrix = {ARENA_NEW(arena, double, count * model->term_count), count, model->term_count};
    for (size_t column = 0; column < matrix.columns; column++) {
        coded_term_t coded = code_term(model, study, model->terms[column]);
        for (size_t row = 0; row < count; row++) {
            matrix.cells[column * count + row] = coded_value(&coded, study, &positions[row]);
        }
    }
    return matrix;
}
