/* The program that runs an agent in a sandbox:
 *
 *   sandbox [--socket PATH] [--folder FOLDER] [--show FILE] [--hide PATH]... -- COMMAND...
 *
 * It is given an agent's usual variables, and makes the agent's own socket at PATH. */
#pragma once

#include "launch/cli/command.h"

/* Names the folder of a study, which the sandboxes of its runs leave out. */
#define SANDBOX_RESULTS_VARIABLE "MUSTER_RESULTS_DIR"

enum {
    SANDBOX_MAX_THREADS = 256, /* of all its processes */
    SANDBOX_TMP_BYTES = 64 << 20,
    SANDBOX_USUAL_MEMORY_MB = 2048, /* for each sandbox of an entry that has no such budget */
    SANDBOX_GAVE_UP = 125,          /* its exit status if the last line of its output says what the agent did wrong */
};

const char *sandbox_program(arena_t *arena);

/* Tries one. False, with the reason, if this machine can make none. */
bool sandbox_check(call_t *call);

/* The files that a run's flags name, the folder of all runs, and wherever the output goes. They end with NULL. */
const char *const *sandbox_private_paths(call_t *call);
