/* What the `muster` command needs to start a run: its first checkpoint, and a description of its entries. */
#pragma once

#include "environment/open.h"

/* Appends a `prepared` frame. */
bool prepare_run(const open_request_t *request, buffer_t *out, problem_t *problem);
