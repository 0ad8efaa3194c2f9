/* The places where a run's imports looked and found nothing. A file that appears in one would be imported, so it is as
 * much a change as an edit is. There are hundreds, so a known one costs a single system call. */
#pragma once

#include "concepts/formats.h"
#include "experiments/study/loaded.h"

#include <muster/buffer.h>

/* The path of a listed place that is no longer empty, or NULL. */
const char *absences_find_present(arena_t *arena, const written_sources_t *listed);

/* Appends the name of each place of `sought` that is empty and not listed. Returns the path of one that has been filled
 * since the run looked, or NULL. */
const char *absences_gather(arena_t *arena, const written_sources_t *listed, loaded_t sought, buffer_t *names);

/* Gives `out` the listed places and `names`, whose memory it uses. */
void absences_merge(const written_sources_t *listed, buffer_t *names, written_sources_t *out);
