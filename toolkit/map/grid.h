/* Moving AI grids: each passable cell is a waypoint, joined to its eight neighbours except across a blocked corner. */
#pragma once

#include "toolkit/map/draft.h"
#include "toolkit/map/scanner.h"

/* Whether a file whose first word is `word` is a grid. No OBJ record starts with such a word. */
bool grid_starts_with(const char *word);

/* Fills an empty draft. */
bool grid_read(scanner_t *scanner, draft_t *draft);
