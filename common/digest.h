#pragma once

#include <inttypes.h>

/* How the digest of a run, a uint64_t, is written wherever it is shown. */
#define DIGEST_FORMAT "%016" PRIx64
