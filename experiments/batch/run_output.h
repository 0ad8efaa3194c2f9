/* Reads all that a `muster run --json` wrote, on stdout and stderr together. */
#pragma once

#include "concepts/link.h"

/* NULL if it gave none. */
const link_summary_t *run_output_summary(arena_t *arena, const char *text);

/* Without its "muster: ". */
const char *run_output_last_line(arena_t *arena, const char *text);

/* Why the run is no data, or NULL if it ended well and undisturbed. */
const char *run_output_error(arena_t *arena, const link_summary_t *summary, int wait_status, const char *written);
