/* Cells of a CSV file, which a spreadsheet takes for what they are. */
#pragma once

#include "common/buffer.h"

/* Text that would pass for a formula gets an apostrophe before it. Control characters are spelt as escapes, so a row
 * is always one line. */
void csv_add_text(buffer_t *out, const char *text);

/* It reads back exactly. NaN leaves the cell empty. */
void csv_add_number(buffer_t *out, double number);
