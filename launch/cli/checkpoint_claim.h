/* The supervisor's side of `run --checkpoint`: which file the run keeps, and its lock. The environment writes it. */
#pragma once

#include "concepts/link.h"
#include "launch/cli/command.h"

#include <sys/stat.h>

typedef struct {
    const char *path; /* without symbolic links; NULL if the run keeps no file */
    struct stat read; /* the file of --from, before it was read */
    const char *lock;
    int descriptor; /* of the lock, once `lock` is set */
    bool is_new;
} checkpoint_claim_t;

/* Call it before the file of --from is read. */
void checkpoint_claim_note_source(checkpoint_claim_t *self, const call_t *call);

/* Gives `setup` the end and the pace of the checkpoint that is resumed or forked, unless a flag names them. */
bool checkpoint_claim_resume_clock(call_t *call, const link_prepared_t *prepared, link_setup_t *setup);

/* Locks the file of --checkpoint, or else a checkpoint that --from resumes. It must be that one, new or empty. */
bool checkpoint_claim_take(checkpoint_claim_t *self, call_t *call, const link_prepared_t *prepared);

/* Unless `keeps_file`, a file that this run made is deleted: one that fails to start can be given the same flags again.
 */
void checkpoint_claim_release(checkpoint_claim_t *self, bool keeps_file);
