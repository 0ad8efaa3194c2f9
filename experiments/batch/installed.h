/* Tells installed files from a project's own. The working directory must be the project's folder. */
#pragma once

#include "common/path_bases.h"

/* Whether it is a part of Muster. */
bool installed_with_muster(arena_t *arena, const char *path);

/* Whether a package manager put it there: the system's, conda, pip or npm. Muster's own files do not count as such. */
bool installed_by_package(const char *path);

/* The project's folder, the home and Muster's own, for paths that must outlast a move. */
path_bases_t installed_bases(arena_t *arena);
