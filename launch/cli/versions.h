/* What `muster --version` prints. */
#pragma once

#include "common/buffer.h"

/* One line each for the product, its interfaces, and the newest version of each format that it reads. */
void versions_add(buffer_t *out);
