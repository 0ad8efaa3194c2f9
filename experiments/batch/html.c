#include "experiments/batch/html.h"

#include <math.h>
#include <muster/text.h>
#include <string.h>

static const char usual_style[] =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1d2733;max-width:1140px;margin:2rem auto;padding:0 1.5rem}"
    "h1{margin-bottom:.2rem}h2{margin-top:3rem;border-bottom:2px solid #1d2733}h3{margin:1.8rem 0 .2rem}"
    "h1,h2,h3,p,nav,td,summary{overflow-wrap:anywhere}a{color:#1f6fb2}"
    ".note{color:#5b6875;margin:.2rem 0 .6rem}"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px;margin:.5rem 0}"
    "th,td{padding:.15rem .8rem;text-align:left;border-bottom:1px solid #e3e8ed}th{border-color:#8895a2}"
    ".n{text-align:right;white-space:nowrap}.clear{font-weight:600}"
    ".warning{background:#fff4e0;border-left:4px solid #d9660a;padding:.5rem .9rem}"
    "details{border:1px solid #e3e8ed;border-radius:6px;padding:.4rem 1rem;margin:.7rem 0;overflow-x:auto}"
    "summary{cursor:pointer;font-weight:600}"
    "@media(max-width:999px){body{margin:1rem auto;padding:0 .6rem}details{padding:.4rem}table{font-size:12px}"
    "th,td{padding:.15rem .3rem}th{overflow-wrap:anywhere}.n{white-space:normal;overflow-wrap:normal}}";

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

void html_begin_page(buffer_t *out, const char *title, const char *style)
{
    buffer_add(out, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
                    "<meta name=viewport content='width=device-width'>");
    html_add_element(out, "title", title);
    buffer_format(out, "<style>%s%s</style>\n", usual_style, style);
    html_add_element(out, "h1", title);
}
