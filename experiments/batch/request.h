/* What the user has asked of `muster study` or `muster tournament`. */
#pragma once

#include "experiments/batch/out_folder.h"

typedef struct {
    const char *origin; /* where the command was given */
    out_folder_t out;   /* under --check it may have no path */
    size_t jobs;        /* --jobs, or else one for each processor */
    bytes_t saved;      /* the study or league file */
} request_t;

/* Reads --out and --jobs, and checks the run flags and the words for sbatch. */
bool request_read_flags(request_t *self, call_t *call);

bool request_read_file(request_t *self, call_t *call, const char *path);

/* The paths in that file start from its folder. */
bool request_enter_folder_of(call_t *call, const char *path);
