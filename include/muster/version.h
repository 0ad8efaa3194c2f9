#pragma once

#include <muster/export.h>

/* That of the library which the program has loaded, such as "0.1.0". */
MUSTER_API const char *muster_version(void);
