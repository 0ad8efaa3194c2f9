#include "launch/cli/csv.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

static bool passes_for_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first) && !text_to_real(text, &(double){0});
}

void csv_add_text(buffer_t *out, const char *text)
{
    buffer_t printable = {0};
    text_add_printable(&printable, bytes_of_string(text));
    text = buffer_text(&printable);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : ""; /* some spreadsheets split at semicolons */
    buffer_format(out, "%s%s", quote, passes_for_formula(text) ? "'" : "");
    for (; *text; text++) {
        buffer_add(out, *text == '"' ? "\"" : "");
        buffer_append(out, text, 1);
    }
    buffer_add(out, quote);
    buffer_release(&printable);
}

void csv_add_number(buffer_t *out, double number)
{
    if (number == floor(number) && fabs(number) < 1e15) {
        buffer_format(out, "%.0f", number + 0.0);
    } else if (isfinite(number)) {
        text_add_real(out, number);
    }
}
