/* A long test runs a sample by default, and its whole course when MUSTER_FULL_SIZE is set. */
#pragma once

#include <stdlib.h>

static inline int sample_or_full(int sample, int full)
{
    const char *wish = getenv("MUSTER_FULL_SIZE");
    return wish && *wish ? full : sample;
}
