/* What Muster itself must know of the user's options for sbatch, which are the call's words after `--`. */
#pragma once

#include "launch/cli/command.h"

typedef struct {
    const char *clusters; /* NULL for the local one */
    size_t most_tasks;    /* from the range of --array; 0 for no limit */
    size_t at_once;       /* from its %N; likewise */
    bool only_tests;
    bool has_output;
} sbatch_options_t;

/* As for sbatch, a word overrides a variable, and a long option may be abbreviated. */
bool sbatch_options_read(const call_t *call, sbatch_options_t *out);
