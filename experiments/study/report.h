/* report.html: one page, with no script and nothing to fetch. */
#pragma once

#include "experiments/study/findings.h"

/* `made_by` is the version of Muster that did the runs. */
void report_write(buffer_t *out, const table_t *table, const finding_t *findings, const caveats_t *caveats,
                  const char *made_by);
