#include "experiments/study/charts.h"

#include "experiments/batch/html.h"
#include "experiments/study/plot.h"

#include <muster/alloc.h>

static const char *const colours[] = {"#1f6fb2", "#d9660a", "#178a63", "#b8478c", "#7558c2", "#8a6d1a"};

enum { MAX_LINES = COUNT_OF(colours), MAX_DOTS = 2000 };

typedef struct {
    effect_t lines[MAX_LINES];
    size_t count;
} panel_t;

static bool is_split(const design_t *design)
{
    return design->group_count > 1 && design->group_count <= MAX_LINES;
}

static panel_t panel_of(arena_t *arena, const table_t *table, size_t metric, const finding_t *finding, size_t factor)
{
    const design_t *design = table->design;
    if (!is_split(design) || !design->study->factors[factor].is_numeric) {
        return (panel_t){{finding->effects[factor]}, 1};
    }
    panel_t panel = {.count = design->group_count};
    for (size_t group = 0; group < panel.count; group++) {
        panel.lines[group] = means_effect(arena, table, metric, factor, group);
    }
    return panel;
}

static span_t span_with_panel(span_t span, const panel_t *panel)
{
    for (size_t line = 0; line < panel->count; line++) {
        for (size_t i = 0; i < panel->lines[line].count; i++) {
            estimate_t estimate = panel->lines[line].items[i].estimate;
            span = span_with(span_with(span_with(span, estimate.mean), estimate.low), estimate.high);
        }
    }
    return span;
}

static void add_line(const plot_t *plot, effect_t effect, const char *colour, double nudge, bool is_joined)
{
    buffer_t joints = {0};
    buffer_t corners = {0};
    buffer_format(plot->out, "<g stroke='%s' fill='%s'>", colour, colour);
    for (size_t i = 0; i < effect.count; i++) {
        estimate_t estimate = effect.items[i].estimate;
        double x = plot_x(plot, plot->x.categories ? (double)i : effect.items[i].level->number) + nudge;
        if (estimate.count > 1) {
            buffer_format(plot->out, "<path d='M%.1f %.1fh6m-3 0V%.1fm-3 0h6' fill='none'/>", x - 3,
                          plot_y(plot, estimate.low), plot_y(plot, estimate.high));
        }
        if (estimate.count > 0) {
            bool is_corner = effect.items[i].among == AMONG_CORNERS;
            buffer_format(plot->out, "<circle%s cx=%.1f cy=%.1f r=2.4><title>%.4g</title></circle>",
                          is_corner ? " fill=white" : "", x, plot_y(plot, estimate.mean), estimate.mean);
            buffer_format(is_corner ? &corners : &joints, "%.1f,%.1f ", x, plot_y(plot, estimate.mean));
        }
    }
    buffer_format(plot->out, "<polyline fill=none stroke-width=1.5 points='%s'/>",
                  is_joined ? buffer_text(&joints) : "");
    buffer_format(plot->out, "<polyline fill=none stroke-dasharray=3 points='%s'/></g>", buffer_text(&corners));
    buffer_release(&corners);
    buffer_release(&joints);
}

static void add_panel(buffer_t *out, const study_t *study, const factor_t *factor, const panel_t *panel, axis_t y)
{
    effect_t first = panel->lines[0];
    span_t numbers = SPAN_EMPTY;
    for (size_t i = 0; i < first.count; i++) {
        numbers = span_with(numbers, first.items[i].level->number);
    }
    plot_t plot = {out, {factor->name, span_padded(numbers)}, y};
    if (!factor->is_numeric) {
        plot.x = (axis_t){factor->name, {-0.5, (double)first.count - 0.5}, factor};
    }
    /* The points of a hypercube differ in all of its factors at once, so a line through them would mean nothing. */
    bool is_scattered = factor->level_count == 0 && study->written->design == WRITTEN_DESIGN_LATIN_HYPERCUBE;
    plot_open(&plot);
    for (size_t line = 0; line < panel->count; line++) {
        add_line(&plot, panel->lines[line], panel->count > 1 ? colours[line] : "#34495e",
                 3 * ((double)line - (double)(panel->count - 1) / 2), factor->is_numeric && !is_scattered);
    }
    plot_close(&plot);
}

static void add_legend(buffer_t *out, arena_t *arena, const design_t *design)
{
    buffer_add(out, "<p class=legend>");
    for (size_t group = 0; group < design->group_count; group++) {
        html_add_element(out, arena_format(arena, "span style='color:%s'", colours[group]),
                         design_describe(design, arena, design_group(design, group), true));
    }
    buffer_add(out, "</p>\n");
}

void charts_add_effects(buffer_t *out, const table_t *table, size_t metric, const finding_t *finding)
{
    const study_t *study = table->design->study;
    arena_t arena = {0};
    panel_t panels[STUDY_MAX_FACTORS];
    span_t span = SPAN_EMPTY;
    bool has_lines = false;
    for (size_t factor = 0; factor < study->factor_count; factor++) {
        panels[factor] = panel_of(&arena, table, metric, finding, factor);
        span = span_with_panel(span, &panels[factor]);
        has_lines = has_lines || panels[factor].count > 1;
    }
    if (has_lines) {
        add_legend(out, &arena, table->design);
    }
    buffer_add(out, "<div class=plots>");
    for (size_t factor = 0; factor < study->factor_count; factor++) {
        add_panel(out, study, &study->factors[factor], &panels[factor], (axis_t){finding->metric, span_padded(span)});
    }
    buffer_add(out, "</div>\n");
    arena_release(&arena);
}

/* Each run's observation less `share` of its prediction, and the line on which a perfect model would put them. */
static void add_scatter(buffer_t *out, const surface_t *surface, const char *name, double share)
{
    const double *fitted = surface->fit.fitted;
    span_t across = SPAN_EMPTY;
    span_t up = SPAN_EMPTY;
    for (size_t i = 0; i < surface->count; i++) {
        across = span_with(across, fitted[i]);
        up = span_with(span_with(up, surface->observed[i] - share * fitted[i]), (1 - share) * fitted[i]);
    }
    plot_t plot = {out, {"predicted", span_padded(across)}, {name, span_padded(up)}};
    plot_open(&plot);
    buffer_format(out, "<path class=ideal d='M%.1f %.1fL%.1f %.1f'/><g class=dots>", plot_x(&plot, across.low),
                  plot_y(&plot, (1 - share) * across.low), plot_x(&plot, across.high),
                  plot_y(&plot, (1 - share) * across.high));
    for (size_t i = 0; i < surface->count; i += 1 + (surface->count - 1) / MAX_DOTS) {
        buffer_format(out, "<circle cx=%.1f cy=%.1f r='2'/>", plot_x(&plot, fitted[i]),
                      plot_y(&plot, surface->observed[i] - share * fitted[i]));
    }
    buffer_add(out, "</g>");
    plot_close(&plot);
}

void charts_add_residuals(buffer_t *out, const surface_t *surface)
{
    add_scatter(out, surface, "observed", 0);
    add_scatter(out, surface, "residual", 1);
}
