#include "experiments/study/report.h"

#include "experiments/batch/html.h"
#include "experiments/study/charts.h"
#include "experiments/study/contour.h"

#include <inttypes.h>

/* Beyond these a page is too large to read, and runs.csv and --json have the rest. */
enum { MAX_ROWS = 500, MAX_DRAWN_SURFACES = 24 };

static const char style[] =
    "nav a,.legend span{margin-right:1.2rem}"
    ".plots{display:flex;flex-wrap:wrap;gap:.3rem;align-items:flex-start}"
    ".plots table{margin-right:.5rem}svg{width:275px}details svg{width:330px}details table~svg{width:255px}"
    "text{font-size:10px;fill:#5b6875;text-anchor:middle}.end{text-anchor:end}.name{font-size:11px;fill:#1d2733}"
    ".grid{stroke:#e3e8ed}.frame{fill:none;stroke:#8895a2}.ideal{stroke:#d9660a}.dots{fill:#1f6fb2;fill-opacity:.45}"
    ".legend{margin:.3rem 0}.legend span:before{content:'\\25cf  '}.scale{display:flex;flex-wrap:wrap;font-size:12px}"
    ".scale span{border-top:12px solid;min-width:4.6em;text-align:center}"
    "svg{max-width:100%}"
    "@media(max-width:999px){.fits tr{display:grid;grid-template-columns:repeat(4,1fr);border-bottom:1px solid #8895a2}"
    ".fits tr>*{border:0}.fits tr>:first-child{grid-column:1/-1;font-weight:600}"
    ".effects td.n{white-space:nowrap}.effects th.n{width:0}}";

typedef struct {
    buffer_t *out;
    arena_t *arena;
    const table_t *table;
    const design_t *design;
    const study_t *study;
} page_t;

static void add_figure_cell(buffer_t *out, double number)
{
    buffer_add(out, "<td class=n>");
    html_add_figure(out, number);
}

static void add_estimate_cells(buffer_t *out, estimate_t estimate)
{
    add_figure_cell(out, estimate.mean);
    add_figure_cell(out, estimate.low);
    if (estimate.count > 1) {
        buffer_add(out, " to ");
        html_add_figure(out, estimate.high);
    }
}

static void add_factors(const page_t *page)
{
    buffer_add(page->out, "<table><tr><th>Factor<th>Sets<th>Values");
    for (size_t i = 0; i < page->study->factor_count; i++) {
        const factor_t *factor = &page->study->factors[i];
        buffer_add(page->out, "<tr>");
        html_add_element(page->out, "td", factor->name);
        buffer_add(page->out, "<td>");
        for (size_t j = 0; j < factor->touched.count; j++) {
            buffer_add(page->out, j ? ", " : "");
            html_add_element(page->out, "code", value_key_at(&factor->touched, j));
        }
        buffer_add(page->out, "<td>");
        for (size_t j = 0; j < factor->level_count; j++) {
            buffer_add(page->out, j ? " &middot; " : "");
            html_add_text(page->out, factor->levels[j].label);
        }
        if (factor->level_count == 0) {
            buffer_format(page->out, "%g to %g", factor->low, factor->high);
        }
    }
    buffer_add(page->out, "</table>\n");
    if (page->study->written->set.count > 0) {
        buffer_t fixed = {0};
        buffer_add(&fixed, "Every run has ");
        value_render(&fixed, &page->study->written->set);
        html_add_element(page->out, "p class=note", buffer_text(&fixed));
        buffer_release(&fixed);
    }
}

static void add_heading(const page_t *page, const char *made_by)
{
    static const char *const designs[] = {[WRITTEN_DESIGN_FACTORIAL] = "Full factorial",
                                          [WRITTEN_DESIGN_CENTRAL_COMPOSITE] = "Central composite",
                                          [WRITTEN_DESIGN_LATIN_HYPERCUBE] = "Latin hypercube"};
    const written_study_t *written = page->study->written;
    html_begin_page(page->out, page->study->title, style);
    html_add_element(page->out, "p class=note",
                     arena_format(page->arena,
                                  "%s design on %s: %zu points × %zu replications = %zu runs of up to %" PRId64
                                  " ticks. Seed %" PRId64 ", Muster %s.",
                                  designs[written->design], written->scenario, page->design->point_count,
                                  page->design->replications, page->design->run_count, written->ticks, written->seed,
                                  made_by));
    add_factors(page);
    buffer_add(page->out, "<nav>");
    for (size_t i = 0; i < page->study->metric_count; i++) {
        html_add_element(page->out, arena_format(page->arena, "a href='#metric-%zu'", i), page->study->metrics[i]);
    }
    buffer_add(page->out, "</nav>\n");
}

static void add_failures(const page_t *page)
{
    size_t count = page->table->failed + page->table->missing;
    if (count == 0) {
        return;
    }
    buffer_format(page->out,
                  "<p class=warning>%zu of the runs failed, and count nowhere below. Means over the rest may be "
                  "unbalanced.</p><table><tr><th>Run<th>Point<th>Why",
                  count);
    for (size_t run = 0, shown = 0; run < page->design->run_count && shown < MAX_ROWS; run++) {
        if (page->table->rows[run].error) {
            buffer_format(page->out, "<tr><td>%zu", run + 1);
            html_add_element(page->out, "td",
                             design_describe(page->design, page->arena, design_point_of(page->design, run), false));
            html_add_element(page->out, "td", page->table->rows[run].error);
            shown++;
        }
    }
    buffer_add(page->out, "</table>\n");
}

static void add_point_means(const page_t *page, size_t metric)
{
    if (page->design->point_count > MAX_ROWS) {
        return;
    }
    buffer_add(page->out, "<details><summary>The mean at each design point</summary><table><tr><th>Point");
    for (size_t i = 0; i < page->study->factor_count; i++) {
        html_add_element(page->out, "th", page->study->factors[i].name);
    }
    buffer_add(page->out, "<th class=n>Mean<th class=n>95% interval<th class=n>Runs");
    for (size_t point = 0; point < page->design->point_count; point++) {
        estimate_t estimate = means_at_point(page->table, metric, point);
        buffer_format(page->out, "<tr><td>%zu", point + 1);
        for (size_t i = 0; i < page->study->factor_count; i++) {
            html_add_element(page->out, "td", page->design->points[point].levels[i]->label);
        }
        add_estimate_cells(page->out, estimate);
        buffer_format(page->out, "<td class=n>%zu", estimate.count);
    }
    buffer_add(page->out, "</table></details>\n");
}

static void add_contrasts(const page_t *page, contrasts_t contrasts)
{
    if (contrasts.count == 0) {
        return;
    }
    buffer_add(page->out, "<h3>Paired differences</h3><p class=note>Between runs that agree in their seed and in all "
                          "other factors. In bold, the interval leaves out 0.</p><table><tr><th>Factor<th>Level"
                          "<th>Minus<th class=n>Difference<th class=n>95% interval");
    for (size_t i = 0; i < contrasts.count; i++) {
        const contrast_t *contrast = &contrasts.items[i];
        buffer_add(page->out, contrast->estimate.low > 0 || contrast->estimate.high < 0 ? "<tr class=clear>" : "<tr>");
        html_add_element(page->out, "td", contrast->factor->name);
        html_add_element(page->out, "td", contrast->level->label);
        html_add_element(page->out, "td", contrast->baseline->label);
        add_estimate_cells(page->out, contrast->estimate);
    }
    buffer_add(page->out, "</table>\n");
}

static const char *surface_name(const page_t *page, const surface_t *surface)
{
    const char *levels = design_describe(page->design, page->arena, design_group(page->design, surface->group), true);
    return arena_format(page->arena, "%s%s%s", surface->model->name, levels[0] ? ", for " : "", levels);
}

static void add_fits(const page_t *page, const finding_t *finding)
{
    buffer_add(page->out,
               "<table class=fits><tr><th>Model<th class=n>Terms<th class=n>Runs<th class=n>R&sup2;<th class=n>Adjusted"
               "<th class=n>Leave-one-out<th class=n>Residual s.d.<th class=n>Predicts<th class=n>Data");
    for (size_t i = 0; i < finding->surface_count; i++) {
        const surface_t *surface = &finding->surfaces[i];
        buffer_add(page->out, "<tr>");
        html_add_element(page->out, "td", surface_name(page, surface));
        buffer_format(page->out, "<td class=n>%zu<td class=n>%zu", surface->model->term_count, surface->count);
        if (surface->is_fitted) {
            add_figure_cell(page->out, surface->fit.r2);
            add_figure_cell(page->out, surface->fit.r2_adjusted);
            add_figure_cell(page->out, surface->fit.r2_loo);
            add_figure_cell(page->out, surface->fit.sigma);
            buffer_format(page->out, "<td class=n>%.4g to %.4g<td class=n>%.4g to %.4g", surface->predicted.low,
                          surface->predicted.high, surface->data.low, surface->data.high);
        }
    }
    buffer_add(page->out, "</table>\n");
}

static void add_effects(const page_t *page, const surface_t *surface)
{
    const size_t *order = surface_strongest_first(surface, page->arena);
    buffer_add(page->out,
               "<table class=effects><tr><th>Term<th class=n>Coded coefficient<th class=n>Standard error<th class=n>p");
    for (size_t i = 0; i < surface->model->term_count; i++) {
        size_t term = order[i];
        double p = regression_p_value(&surface->coded, term);
        buffer_add(page->out, term > 0 && p < 0.05 ? "<tr class=clear>" : "<tr>");
        html_add_element(page->out, "td",
                         term > 0 ? term_name(&surface->model->terms[term], page->arena, page->study) : "(constant)");
        add_figure_cell(page->out, surface->coded.coefficients[term]);
        add_figure_cell(page->out, surface->coded.standard_errors[term]);
        html_add_element(page->out, "td class=n",
                         isnan(p)    ? "–"
                         : p < 0.001 ? "< 0.001"
                                     : arena_format(page->arena, "%.3f", p));
    }
    buffer_add(page->out, "</table>\n");
}

static void add_equation(const page_t *page, const finding_t *finding, const surface_t *surface)
{
    const double *coefficients = surface->fit.coefficients;
    buffer_t text = {0};
    buffer_format(&text, "To predict, with the factors in their own units: %s = %.6g", finding->metric,
                  coefficients[0]);
    for (size_t i = 1; i < surface->model->term_count; i++) {
        buffer_format(&text, " %s %.6g × %s", coefficients[i] < 0 ? "−" : "+", fabs(coefficients[i]),
                      term_name(&surface->model->terms[i], page->arena, page->study));
    }
    html_add_element(page->out, "p class=note", buffer_text(&text));
    buffer_release(&text);
}

static void add_surface(const page_t *page, const finding_t *finding, const surface_t *surface)
{
    buffer_add(page->out, surface->model == finding->surfaces[0].model ? "<details open>" : "<details>");
    html_add_element(page->out, "summary", surface_name(page, surface));
    contours_add(page->out, page->study, surface, finding->data);
    buffer_add(page->out, "<div class=plots>");
    add_effects(page, surface);
    charts_add_residuals(page->out, surface);
    buffer_add(page->out, "</div>");
    add_equation(page, finding, surface);
    buffer_add(page->out, "</details>\n");
}

static void add_surfaces(const page_t *page, const finding_t *finding)
{
    if (finding->surface_count == 0) {
        return;
    }
    buffer_add(page->out,
               "<h3>Response surfaces</h3><p class=note>Least squares. The effects are listed strongest first, in "
               "coded units: each factor goes from &minus;1 to 1 over its range. So a factor's own coefficient is the "
               "change from the middle of its range to the top, before any curvature. "
               "Leave-one-out R&sup2; judges each run by a fit without it.</p>");
    add_fits(page, finding);
    for (size_t i = 0; i < finding->surface_count; i++) {
        const surface_t *surface = &finding->surfaces[i];
        if (surface->warning) {
            html_add_element(
                page->out, "p class=warning",
                arena_format(page->arena, "Warning: the model %s: %s.", surface_name(page, surface), surface->warning));
        }
    }
    for (size_t i = 0; i < finding->surface_count && i < MAX_DRAWN_SURFACES; i++) {
        if (finding->surfaces[i].is_fitted) {
            add_surface(page, finding, &finding->surfaces[i]);
        }
    }
}

static void add_metric(const page_t *page, size_t metric, const finding_t *finding)
{
    html_add_element(page->out, arena_format(page->arena, "h2 id=metric-%zu", metric), finding->metric);
    if (finding->lacking > 0) {
        buffer_format(page->out, "<p class=warning>%zu of the runs ended without this metric.</p>", finding->lacking);
    }
    if (finding->text) {
        html_add_element(page->out, "p",
                         arena_format(page->arena,
                                      "It is text, which runs.csv has. To analyse it, list a metric such as %s=%s.",
                                      finding->metric, finding->text));
    }
    if (finding->data.low == finding->data.high) {
        buffer_format(page->out, "<p>It never varies from %g.</p>\n", finding->data.low);
    }
    if (finding->data.low >= finding->data.high) {
        return;
    }
    buffer_format(page->out, "<p>The runs give %.4g to %.4g, with a mean of %.4g.</p>", finding->data.low,
                  finding->data.high, finding->overall.mean);
    buffer_add(page->out, "<h3>Main effects</h3><p class=note>The mean of the runs at each value of a factor, with its "
                          "95% interval over the replications.");
    if (page->study->written->design == WRITTEN_DESIGN_CENTRAL_COMPOSITE && page->study->range_count > 1) {
        buffer_add(page->out, " Along a solid line the other ranges are at their middles; a dashed one joins the means "
                              "of the corners.");
    }
    buffer_add(page->out, "</p>");
    charts_add_effects(page->out, page->table, metric, finding);
    add_point_means(page, metric);
    add_contrasts(page, finding->contrasts);
    add_surfaces(page, finding);
}

void report_write(buffer_t *out, const table_t *table, const finding_t *findings, const caveats_t *caveats,
                  const char *made_by)
{
    arena_t arena = {0};
    page_t page = {out, &arena, table, table->design, table->design->study};
    add_heading(&page, made_by);
    for (size_t i = 0; i < caveats->warning_count; i++) {
        html_add_element(out, "p class=warning", arena_format(&arena, "Warning: %s.", caveats->warnings[i]));
    }
    add_failures(&page);
    for (size_t metric = 0; metric < page.study->metric_count; metric++) {
        add_metric(&page, metric, &findings[metric]);
    }
    buffer_add(out, "</html>\n");
    arena_release(&arena);
}
