/* The digest of an entrant's folder: the names, contents and execute bits of all that it holds. */
#pragma once

#include "experiments/batch/file_digests.h"

#include <muster/problem.h>

enum { FOLDER_MAX_FILES = 100000, FOLDER_MAX_MIB = 4096 };

/* A symbolic link counts by its text, and is not followed. NULL if the folder passes a limit. */
const char *folder_digest(arena_t *arena, file_digests_t *digests, const char *folder, problem_t *problem);

/* Of any text. */
const char *text_digest(arena_t *arena, const char *text);
