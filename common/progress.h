/* What the progress displays of a run, a study and a training share. */
#pragma once

#include "common/buffer.h"

/* Appends a bar such as "[###.....]", with `width` places. It is full only once all is done. */
void progress_add_bar(buffer_t *out, double done, double total, int width);

/* Whether this process is a background job of the terminal on standard error, which it must then keep off. */
bool progress_is_in_background(void);
