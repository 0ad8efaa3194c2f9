/* report.html: one page, with no script and nothing to fetch. */
#pragma once

#include "experiments/tournament/standings.h"

void tournament_report(buffer_t *out, const standings_t *standings);
