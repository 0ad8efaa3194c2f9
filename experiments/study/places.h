/* Where a file of a study's programs lies, told so that it is found again after the project has moved. The working
 * directory must be the study file's folder. */
#pragma once

#include "common/path_bases.h"
#include "concepts/formats.h"
#include "experiments/study/loaded.h"

/* Whether a package manager put it there: the system's, conda, pip or npm. Muster's own files do not count as such. */
bool place_is_installed(const char *path);

/* Those of the study file. */
path_bases_t place_bases(arena_t *arena);

/* A source without its digest. `scenario` is as the study file has it. */
written_source_t place_describe(arena_t *arena, const loaded_file_t *file, const char *scenario);

/* The file that a run would take for the source now. It need not exist. */
const char *place_find(arena_t *arena, const written_source_t *source);

/* `path` from the study file's folder if it is spelt from there, and else as it is. Any text may be given. */
const char *place_shorten(arena_t *arena, const char *path);
