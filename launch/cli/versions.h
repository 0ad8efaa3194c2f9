/* What `muster --version` prints. */
#pragma once

#include "launch/cli/declarations.h"

/* Of the files in a folder of results. They are defined here because the command links neither program. */
enum { STUDY_RESULTS_VERSION = 3, STUDY_RESULTS_FIRST_WITH_TODAYS_DIGEST = 3, TOURNAMENT_RESULTS_VERSION = 1 };

/* One line each for the product, its interfaces, and the newest version of each format that it or a world reads. */
void versions_add(const declarations_t *declarations, buffer_t *out);
