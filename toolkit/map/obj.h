/* Wavefront OBJ: `v` records are the waypoints, and `f` and `l` records the edges. */
#pragma once

#include "toolkit/map/draft.h"
#include "toolkit/map/scanner.h"

/* Fills an empty draft, and leaves it welded. */
bool obj_read(scanner_t *scanner, draft_t *draft);
