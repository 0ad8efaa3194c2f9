/* The Slurm allocation within which this command runs. */
#pragma once

#include "launch/cli/command.h"

enum { ALLOCATION_MAX_NODES = 256 }; /* further ones are not used */

typedef struct {
    const char **names; /* of its nodes */
    size_t count;
    const char *own_address; /* at which they reach this machine, as it stands in an endpoint */
} allocation_t;

bool allocation_find(call_t *call, allocation_t *out);
