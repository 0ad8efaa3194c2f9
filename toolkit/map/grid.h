/* Reads a Moving AI grid. terrain.h says how its cells are joined. */
#pragma once

#include "toolkit/map/draft.h"
#include "toolkit/map/scanner.h"

/* Whether a file whose first word is `word` is a grid. No OBJ record starts with such a word. */
bool grid_starts_with(const char *word);

/* Fills an empty draft. */
bool grid_read(scanner_t *scanner, draft_t *draft);
