/* Finds what is installed with Muster, from where this code itself lies: in libmuster, or in one of our programs. */
#pragma once

#include <muster/arena.h>
#include <muster/problem.h>

/* The name under which libmuster was loaded. NULL if this code is linked into the program. */
const char *install_own_library(void);

/* The sorted names of a folder's .yaml files, without that ending. */
const char **install_list_yaml(arena_t *arena, const char *folder, size_t *count);

/* The path of PLACE/WORD.yaml in the install if there is one, and otherwise `word` as a path. NULL for a bare name that
 * is neither; `kind` is what the error calls it. */
const char *install_find(arena_t *arena, const char *place, const char *kind, const char *word, problem_t *problem);

/* What a Python process of a run needs, each as NAME=VALUE; NULL ends them. The package follows the caller's
 * PYTHONPATH. */
enum { INSTALL_PYTHON_VARIABLES = 3 };
const char *const *install_python_variables(arena_t *arena);

/* In a wheel the prefix is the Python package's own folder, so all that it holds is Muster's. */
bool install_is_wheel(arena_t *arena);
