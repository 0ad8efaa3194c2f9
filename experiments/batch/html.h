/* Text and figures for a page. */
#pragma once

#include <muster/buffer.h>

/* It stays text, between tags and in a quoted attribute. */
void html_add_text(buffer_t *out, const char *text);

/* `text` between an opening tag, which may have attributes, and its closing tag. */
void html_add_element(buffer_t *out, const char *tag, const char *text);

/* Four significant digits, or a dash for NaN. */
void html_add_figure(buffer_t *out, double number);

/* Up to and including the heading. `style` is added to that of all reports. */
void html_begin_page(buffer_t *out, const char *title, const char *style);
