/* Describes where a program's file lies, in a way that finds it again after the project has moved. The working
 * directory must be the study file's folder. */
#pragma once

#include "concepts/formats.h"
#include "experiments/batch/loaded.h"

/* A source without its digest. `scenario` is as the study file has it. */
written_source_t source_path_describe(arena_t *arena, const loaded_file_t *file, const char *scenario);

/* The file that a run would take for the source now. It need not exist. */
const char *source_path_find(arena_t *arena, const written_source_t *source);
