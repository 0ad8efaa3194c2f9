#include "experiments/study/plot.h"

#include "common/text.h"
#include "experiments/batch/html.h"

#include <string.h>

enum { TICK_PARTS = 4, MAX_TICKS = 12, AXIS_CHARACTERS = 36 };

span_t span_padded(span_t self)
{
    if (!(self.low <= self.high)) {
        return (span_t){0, 1};
    }
    double margin = fmax((self.high - self.low) * 0.08, fabs(self.high) * 1e-9);
    margin = margin > 0 ? margin : 1;
    return (span_t){self.low - margin, self.high + margin};
}

double span_round_step(span_t self, int parts)
{
    double rough = (self.high - self.low) / parts;
    double power = pow(10, floor(log10(rough)));
    return power * (rough < 1.5 * power ? 1 : rough < 3.2 * power ? 2 : rough < 7.1 * power ? 5 : 10);
}

double plot_x(const plot_t *self, double x)
{
    return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (x - self->x.span.low) / (self->x.span.high - self->x.span.low);
}

double plot_y(const plot_t *self, double y)
{
    return PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * (y - self->y.span.low) / (self->y.span.high - self->y.span.low);
}

static void add_ticks(const plot_t *self, const axis_t *axis)
{
    double step = span_round_step(axis->span, TICK_PARTS);
    double first = ceil(axis->span.low / step - 1e-9);
    for (int i = 0; i < MAX_TICKS && (first + i) * step <= axis->span.high + step * 1e-9; i++) {
        double value = (first + i) * step + 0.0;
        if (axis == &self->x) {
            buffer_format(self->out, "<path class=grid d='M%.1f %dV%d'/><text x=%.1f y=%d>%g</text>",
                          plot_x(self, value), PLOT_TOP, PLOT_BOTTOM + 3, plot_x(self, value), PLOT_BOTTOM + 15, value);
        } else {
            buffer_format(self->out, "<path class=grid d='M%d %.1fH%d'/><text class=end x=%d y=%.1f>%g</text>",
                          PLOT_LEFT - 3, plot_y(self, value), PLOT_RIGHT, PLOT_LEFT - 6, plot_y(self, value) + 3.5,
                          value);
        }
    }
}

/* Ends a <text> with as much of `text` as there is room for, and all of it as a tip. */
static void finish_text(buffer_t *out, const char *text, size_t room)
{
    buffer_t shown = {0};
    buffer_append(&shown, text, text_cut(bytes_of_string(text), room));
    html_add_text(out, buffer_text(&shown));
    if (shown.size < strlen(text)) {
        buffer_add(out, "&hellip;");
        html_add_element(out, "title", text);
    }
    buffer_add(out, "</text>");
    buffer_release(&shown);
}

static void add_categories(const plot_t *self)
{
    const factor_t *factor = self->x.categories;
    for (size_t i = 0; i < factor->level_count; i++) {
        buffer_format(self->out, "<text x=%.1f y=%d>", plot_x(self, (double)i), PLOT_BOTTOM + 15);
        finish_text(self->out, factor->levels[i].label, AXIS_CHARACTERS / factor->level_count);
    }
}

void plot_open(const plot_t *self)
{
    buffer_format(self->out, "<svg role=img viewBox='0 0 %d %d' aria-label='", PLOT_WIDTH, PLOT_HEIGHT);
    html_add_text(self->out, self->y.name);
    buffer_add(self->out, " against ");
    html_add_text(self->out, self->x.name);
    buffer_add(self->out, "'>");
    add_ticks(self, &self->y);
    if (self->x.categories) {
        add_categories(self);
    } else {
        add_ticks(self, &self->x);
    }
}

void plot_close(const plot_t *self)
{
    buffer_format(self->out, "<path class=frame d='M%d %dH%dV%dH%dz'/>", PLOT_LEFT, PLOT_TOP, PLOT_RIGHT, PLOT_BOTTOM,
                  PLOT_LEFT);
    buffer_format(self->out, "<text class=name x=%d y=%d>", (PLOT_LEFT + PLOT_RIGHT) / 2, PLOT_HEIGHT - 9);
    finish_text(self->out, self->x.name, AXIS_CHARACTERS);
    buffer_format(self->out, "<text class=name transform='translate(12 %d)rotate(-90)'>", (PLOT_TOP + PLOT_BOTTOM) / 2);
    finish_text(self->out, self->y.name, AXIS_CHARACTERS * 5 / 6);
    buffer_add(self->out, "</svg>\n");
}
