/* The file of `run --checkpoint`: a head, a snapshot, and the journal since that. docs/formats.md describes it.
 * `path` is always the file's own, from which its paths are spelt. */
#pragma once

#include "broker/core/snapshot.h"
#include "broker/server/records.h"

#define CHECKPOINT_FILE_MAGIC "\211muster-journal\n"
#define CHECKPOINT_FILE_MAX_BYTES ((size_t)2 * SNAPSHOT_MAX_BYTES)

enum { CHECKPOINT_FILE_VERSION = 1 };

typedef struct {
    bytes_t snapshot; /* borrowed from the file; the records follow it */
    size_t journal_start;
    uint64_t salt;
} checkpoint_file_t;

bool checkpoint_file_is(bytes_t file);

/* Reads such a file or a snapshot, within the limit of its kind. */
bool checkpoint_file_read(const char *path, buffer_t *out, problem_t *problem);

/* Checks the head, and the snapshot's checksum. */
bool checkpoint_file_open(bytes_t file, checkpoint_file_t *out, problem_t *problem);

/* As snapshot_read_file(), for the `checkpoint` in a running deployment's folder. That may be a link to `path`, which
 * is NULL without --checkpoint. Others may be able to write there, so it must have the seal of `key`, unless that is
 * NULL.
 */
const saved_snapshot_t *checkpoint_file_load(arena_t *arena, const char *checkpoint, const char *path,
                                             const seal_key_t *key, buffer_t *buffer, problem_t *problem);

/* Reads the entries that follow number `sequence`. It makes their paths absolute, and drops a seal that is not of
 * `key`. */
bool checkpoint_file_read_journal(arena_t *arena, const char *path, bytes_t file, const checkpoint_file_t *parts,
                                  int64_t sequence, const seal_key_t *key, records_t *out, problem_t *problem);

/* Whether an entry that was read may be trusted as far as the snapshot: it adds no agent, or has the user's seal. */
static inline bool checkpoint_file_vouches_for(const journal_entry_t *entry)
{
    return !entry->event.has_add || entry->has_seal;
}

/* Fill an empty `out` with the first, append a snapshot, and call the second, which returns the salt. */
void checkpoint_file_begin(buffer_t *out);
uint64_t checkpoint_file_end_snapshot(buffer_t *out);

/* Appends an entry of the run of `plan`. An `add` gets portable paths and a seal. */
void checkpoint_file_add_entry(buffer_t *out, const char *path, const plan_t *plan, uint64_t salt,
                               const journal_entry_t *entry);
