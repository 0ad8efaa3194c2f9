/* What `muster --version` prints. */
#pragma once

#include "launch/cli/declarations.h"

/* Of the files in a study's folder. It is defined here because the command does not link the study program. */
enum { STUDY_RESULTS_VERSION = 3, STUDY_RESULTS_FIRST_WITH_TODAYS_DIGEST = 3 };

/* One line each for the product, its interfaces, and the newest version of each format that it or a world reads. */
void versions_add(const declarations_t *declarations, buffer_t *out);
