#include "experiments/study/surface.h"

#include "experiments/study/coding.h"

#include <muster/random.h>

enum { REGION_SAMPLES = 4000, SPOKE_STEPS = 16 };

/* Any fit overshoots a little where the data is at its extremes, so this share of the data's range is let pass. */
static const double overshoot_allowed = 0.05;

position_t surface_centre(const study_t *study)
{
    position_t centre = {0};
    for (size_t i = 0; i < study->factor_count; i++) {
        centre.at[i] = factor_middle(&study->factors[i]);
    }
    return centre;
}

typedef struct {
    surface_t *surface;
    position_t lowest, highest;
} search_t;

static void probe(search_t *search, position_t position)
{
    surface_t *surface = search->surface;
    double value = model_predict(surface->model, surface->fit.coefficients, &position);
    search->lowest = value < surface->predicted.low ? position : search->lowest;
    search->highest = value > surface->predicted.high ? position : search->highest;
    surface->predicted = span_with(surface->predicted, value);
}

/* Half of the coordinates fall on the faces of the box, since that is where extremes tend to lie. */
static void probe_box(search_t *search, const study_t *study)
{
    random_t random = {0};
    for (size_t sample = 0; sample < REGION_SAMPLES; sample++) {
        position_t position = {0};
        for (size_t i = 0; i < study->factor_count; i++) {
            const factor_t *factor = &study->factors[i];
            double share = fmin(fmax(random_between(&random, -0.5, 1.5), 0), 1);
            position.at[i] = factor->low + share * (factor->high - factor->low);
        }
        probe(search, position);
    }
}

static void probe_spokes(search_t *search, const design_t *design)
{
    position_t centre = surface_centre(design->study);
    for (size_t i = 0; i < design->point_count; i++) {
        for (size_t step = 0; design->points[i].group == search->surface->group && step <= SPOKE_STEPS; step++) {
            position_t position = position_of(design->study, &design->points[i]);
            for (size_t factor = 0; factor < design->study->factor_count; factor++) {
                position.at[factor] += (centre.at[factor] - position.at[factor]) * (double)step / SPOKE_STEPS;
            }
            probe(search, position);
        }
    }
}

static const char *describe(arena_t *arena, const study_t *study, const position_t *position)
{
    const char *text = "";
    for (size_t i = 0; i < study->factor_count; i++) {
        if (study->factors[i].is_numeric) {
            text =
                arena_format(arena, "%s%s%s=%.4g", text, text[0] ? ", " : "", study->factors[i].name, position->at[i]);
        }
    }
    return text;
}

/* The design region is the box of the ranges, and the lines from its centre to each point. */
static void check_predictions(arena_t *arena, const design_t *design, surface_t *self)
{
    search_t search = {self};
    probe_box(&search, design->study);
    probe_spokes(&search, design);
    double below = self->data.low - self->predicted.low;
    double above = self->predicted.high - self->data.high;
    double range = self->data.high - self->data.low;
    if (range > 0 && fmax(below, above) > overshoot_allowed * range) {
        self->warning = arena_format(
            arena, "its predictions leave the range of the data: %.4g at %s, where all runs lie between %.4g and %.4g",
            below > above ? self->predicted.low : self->predicted.high,
            describe(arena, design->study, below > above ? &search.lowest : &search.highest), self->data.low,
            self->data.high);
    }
}

surface_t surface_fit(arena_t *arena, const table_t *table, size_t metric, const model_t *model, size_t group)
{
    const design_t *design = table->design;
    size_t room = design->run_count / design->group_count;
    surface_t self = {model, group, ARENA_NEW(arena, double, room), .data = SPAN_EMPTY, .predicted = SPAN_EMPTY};
    arena_t scratch = {0};
    position_t *positions = ARENA_NEW(&scratch, position_t, room);
    for (size_t run = 0; run < design->run_count; run++) {
        double value = table->metrics[metric][run];
        if (design_point_of(design, run)->group == group && !isnan(value)) {
            positions[self.count] = position_of(design->study, design_point_of(design, run));
            self.observed[self.count++] = value;
            self.data = span_with(self.data, value);
        }
    }
    self.is_fitted =
        regression_fit(arena, model_matrix(model, &scratch, positions, self.count), self.observed, &self.fit) &&
        regression_fit(arena, coding_matrix(model, design->study, &scratch, positions, self.count), self.observed,
                       &self.coded);
    arena_release(&scratch);
    if (self.is_fitted) {
        check_predictions(arena, design, &self);
    } else {
        self.warning = "too few points have this metric to fit it";
    }
    return self;
}

const size_t *surface_strongest_first(const surface_t *self, arena_t *arena)
{
    const double *coefficients = self->coded.coefficients;
    size_t *order = ARENA_NEW(arena, size_t, self->model->term_count);
    for (size_t term = 1; term < self->model->term_count; term++) {
        size_t place = term - 1;
        for (; place > 0 && fabs(coefficients[order[place - 1]]) < fabs(coefficients[term]); place--) {
            order[place] = order[place - 1];
        }
        order[place] = term;
    }
    return order;
}
