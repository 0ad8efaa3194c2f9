#include "experiments/study/contour.h"

#include "experiments/batch/html.h"
#include "experiments/study/plot.h"

#include <muster/alloc.h>

enum { CELLS = 24, MAX_FACTORS = 4, BAND_PARTS = 10, MAX_BANDS = 20 };

/* The two outer bands take all that lies beyond them. */
typedef struct {
    double step;
    double first; /* band i begins at (first + i) * step */
    int count;
} bands_t;

typedef struct {
    double heights[CELLS + 1][CELLS + 1]; /* by row, then column */
} relief_t;

static bands_t bands_of(span_t scale)
{
    double step = span_round_step(scale, BAND_PARTS);
    double first = floor(scale.low / step);
    return (bands_t){step, first, (int)fmin(fmax(2, ceil(scale.high / step) - first), MAX_BANDS)};
}

static double floor_of(bands_t bands, int band)
{
    return (bands.first + band) * bands.step;
}

/* From dark to light, so that the order survives a grey print. */
static void add_colour(buffer_t *out, bands_t bands, int band)
{
    static const double stops[][3] = {{52, 42, 110}, {48, 104, 150}, {42, 160, 140}, {140, 205, 110}, {250, 235, 130}};
    size_t last = COUNT_OF(stops) - 1;
    double along = (double)band * (double)last / (bands.count - 1);
    size_t below = along < (double)last ? (size_t)along : last - 1;
    buffer_add(out, "#");
    for (size_t i = 0; i < 3; i++) {
        double channel = stops[below][i] + (stops[below + 1][i] - stops[below][i]) * (along - (double)below);
        buffer_format(out, "%02x", (unsigned)lround(channel));
    }
}

/* The part of one cell that lies at `height` or above, in units of cells. */
static void add_cell(buffer_t *out, const relief_t *relief, int row, int column, double height)
{
    const int corners[][2] = {{column, row}, {column + 1, row}, {column + 1, row + 1}, {column, row + 1}};
    const char *command = "M";
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const int *from = corners[i];
        const int *to = corners[(i + 1) % COUNT_OF(corners)];
        double here = relief->heights[from[1]][from[0]] - height;
        double there = relief->heights[to[1]][to[0]] - height;
        if (here >= 0) {
            buffer_format(out, "%s%d %d", command, from[0], from[1]);
            command = " ";
        }
        if ((here >= 0) != (there >= 0)) {
            double share = here / (here - there);
            buffer_format(out, "%s%.4g %.4g", command, from[0] + (to[0] - from[0]) * share,
                          from[1] + (to[1] - from[1]) * share);
            command = " ";
        }
    }
}

static bool is_whole(const relief_t *relief, int row, int column, double height)
{
    const double *near = &relief->heights[row][column];
    const double *far = &relief->heights[row + 1][column];
    return fmin(fmin(near[0], near[1]), fmin(far[0], far[1])) >= height;
}

static void add_region(buffer_t *out, const relief_t *relief, double height)
{
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0, end = 0; column < CELLS; column = end) {
            while (end < CELLS && is_whole(relief, row, end, height)) {
                end++;
            }
            if (end > column) {
                buffer_format(out, "M%d %dH%dv1H%d", column, row, end, column);
            } else {
                add_cell(out, relief, row, end++, height);
            }
        }
    }
}

static void add_plot(buffer_t *out, const study_t *study, const surface_t *surface, bands_t bands, size_t x, size_t y)
{
    const factor_t *across = &study->factors[x];
    const factor_t *up = &study->factors[y];
    relief_t relief;
    position_t position = surface_centre(study);
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            position.at[x] = across->low + (across->high - across->low) * column / CELLS;
            position.at[y] = up->low + (up->high - up->low) * row / CELLS;
            relief.heights[row][column] = model_predict(surface->model, surface->fit.coefficients, &position);
        }
    }
    plot_t plot = {out, {across->name, {across->low, across->high}}, {up->name, {up->low, up->high}}};
    plot_open(&plot);
    buffer_format(out, "<g class=contours transform='translate(%d %d)scale(%.4f %.4f)'>", PLOT_LEFT, PLOT_BOTTOM,
                  (double)(PLOT_RIGHT - PLOT_LEFT) / CELLS, (double)(PLOT_TOP - PLOT_BOTTOM) / CELLS);
    for (int band = 0; band < bands.count; band++) {
        buffer_add(out, "<path fill='");
        add_colour(out, bands, band);
        buffer_add(out, "' d='");
        add_region(out, &relief, band ? floor_of(bands, band) : -HUGE_VAL);
        buffer_format(out, "'><title>%g to %g</title></path>", floor_of(bands, band), floor_of(bands, band + 1));
    }
    buffer_add(out, "</g>");
    plot_close(&plot);
}

static void add_key(buffer_t *out, bands_t bands)
{
    buffer_add(out, "<p class=scale>");
    for (int band = 0; band < bands.count; band++) {
        buffer_add(out, "<span style='border-color:");
        add_colour(out, bands, band);
        buffer_add(out, band ? "'>&ge;&thinsp;" : "'>&lt;&thinsp;");
        html_add_figure(out, floor_of(bands, band ? band : 1));
        buffer_add(out, "</span>");
    }
    buffer_add(out, "</p>\n");
}

void contours_add(buffer_t *out, const study_t *study, const surface_t *surface, span_t scale)
{
    size_t numeric[MAX_FACTORS];
    size_t count = 0;
    for (size_t i = 0; i < study->factor_count && count < MAX_FACTORS; i++) {
        if (study->factors[i].is_numeric) {
            numeric[count++] = i;
        }
    }
    if (count < 2) {
        return;
    }
    bands_t bands = bands_of(scale);
    buffer_format(out, "<p class=note>The model's predictions%s.</p><div class=plots>",
                  count > 2 ? ", with the other factors at the middle of their ranges" : "");
    for (size_t x = 0; x < count; x++) {
        for (size_t y = x + 1; y < count; y++) {
            add_plot(out, study, surface, bands, numeric[x], numeric[y]);
        }
    }
    buffer_add(out, "</div>");
    add_key(out, bands);
}
