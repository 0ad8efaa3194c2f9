/* Does one run of a study again, and changes nothing in its folder. */
#pragma once

#include "experiments/study/sources.h"

/* Prints the command that does the same, and the outcome. A digest that differs from the stored one is a failure.
 * Returns an exit status. */
int rerun(call_t *call, sources_t *sources, size_t run);
