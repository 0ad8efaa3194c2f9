#include "experiments/batch/html.h"

#include <math.h>
#include <muster/text.h>
#include <string.h>

void html_add_text(buffer_t *out, const char *text)
{
    buffer_t printable = {0};
    text_add_printable(&printable, bytes_of_string(text));
    for (const char *c = buffer_text(&printable); *c; c++) {
        buffer_format(out, strchr("<>&\"'", *c) ? "&#%d;" : "%c", *c);
    }
    buffer_release(&printable);
}

void html_add_element(buffer_t *out, const char *tag, const char *text)
{
    buffer_format(out, "<%s>", tag);
    html_add_text(out, text);
    buffer_format(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void html_add_figure(buffer_t *out, double number)
{
    if (isfinite(number)) {
        buffer_format(out, fabs(number) >= 9999 && fabs(number) < 1e9 ? "%.0f" : "%.4g", number + 0.0);
    } else {
        buffer_add(out, "&ndash;");
    }
}
