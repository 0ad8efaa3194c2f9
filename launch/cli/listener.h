/* What a run needs in order to take agents over TCP: from --listen, --key and --allow, and for --slurm. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/allocation.h"

/* What a node's `muster join` needs. The keys exist only in memory. */
typedef struct {
    allocation_t allocation; /* has no nodes without --slurm */
    const char *keys;        /* as keys_read_handed() takes them */
} node_access_t;

bool listener_read(call_t *call, link_setup_t *setup, node_access_t *nodes);
