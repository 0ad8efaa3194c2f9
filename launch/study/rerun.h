/* Does one run of a study again, and changes nothing in its folder. */
#pragma once

#include "launch/study/store.h"

/* Prints the command that does the same, and the outcome. A digest that differs from the stored one is a failure.
 * Returns an exit status. */
int rerun(call_t *call, const store_t *store, size_t run);
