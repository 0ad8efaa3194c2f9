/* Helpers for progress displays on a terminal. */
#pragma once

#include <muster/buffer.h>
#include <muster/export.h>

/* Appends a bar such as "[###.....]", with `width` places. It is full only once all is done. */
void progress_add_bar(buffer_t *out, double done, double total, int width) MUSTER_PREFIXED(progress_add_bar);

/* Whether this process is a background job of the terminal on standard error. If so, it should draw nothing. */
bool progress_is_in_background(void) MUSTER_PREFIXED(progress_is_in_background);
