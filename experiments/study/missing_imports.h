/* The paths where a run's imports looked and found nothing. A file that appears at one would be imported, which changes
 * the program as much as an edit does. There are hundreds, so checking a known one costs a single system call. */
#pragma once

#include "concepts/formats.h"
#include "experiments/batch/loaded.h"

#include <muster/buffer.h>

/* A listed path that now exists, or NULL. */
const char *missing_imports_find_present(arena_t *arena, const written_sources_t *listed);

/* Appends the shortened form of each path of `sought` that is still missing and not yet listed. Returns one that has
 * appeared since the run looked, or NULL. */
const char *missing_imports_gather(arena_t *arena, const written_sources_t *listed, loaded_t sought, buffer_t *names);

/* Sets the missing paths of `out` to those listed and `names`, whose memory it uses. */
void missing_imports_merge(const written_sources_t *listed, buffer_t *names, written_sources_t *out);
