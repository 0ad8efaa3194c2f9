/* The file of entries since the last checkpoint. Each is a length, a checksum and a frame, so one that a crash cut
 * short is recognised and dropped. The file has to outlive its writer, not the machine, so it is not synced. */
#pragma once

#include "concepts/journal.h"

typedef struct {
    int descriptor;
    const char *path;
    size_t size;
    int64_t sequence;          /* of the last entry that was applied */
    journal_entry_t **backlog; /* entries of an earlier process that are still to be applied */
    size_t backlog_count;
    arena_t arena;
} journal_t;

/* Entries up to `sequence` are in the checkpoint, and are skipped. Close it even if this fails. */
bool journal_open(journal_t *self, const char *path, int64_t sequence, problem_t *problem);

/* Gives the entry its sequence number. On failure the file is as it was. */
bool journal_append(journal_t *self, journal_entry_t *entry, problem_t *problem);

/* Takes the first entry off the backlog. */
const journal_entry_t *journal_take(journal_t *self);

/* A checkpoint now holds all that was applied. */
void journal_trim(journal_t *self);

void journal_close(journal_t *self);
