/* The entries since the last checkpoint. They lie in a file of the run's folder, which has to outlive its writer and
 * not the machine. Under `run --checkpoint` the journal is *durable*: it follows the checkpoint in the user's file, and
 * is synced. */
#pragma once

#include "broker/server/checkpoint_file.h"

typedef struct {
    int descriptor;
    const char *path;
    size_t size;
    uint64_t salt;
    int64_t sequence;          /* of the last entry that was applied */
    journal_entry_t **backlog; /* entries of an earlier process that are still to be applied */
    size_t backlog_count;
    arena_t arena;

    const plan_t *plan; /* NULL unless it is durable */
    int64_t tick;       /* to which the file would bring a run */
    bool is_unsynced;
    bool is_pressing;  /* the run must not go on until it is synced */
    bool has_new_name; /* its folder is to be synced too */
} journal_t;

static inline bool journal_is_durable(const journal_t *self)
{
    return self->plan != NULL;
}

/* Entries up to `sequence` are in the checkpoint, and are skipped. With a `plan`, the file is a checkpoint file, and
 * the journal is durable. Close it even if this fails. */
bool journal_open(journal_t *self, const char *path, const plan_t *plan, int64_t sequence, problem_t *problem);

/* Gives the entry its sequence number. On failure the file is as it was. */
bool journal_append(journal_t *self, journal_entry_t *entry, problem_t *problem);

/* Takes the first entry off the backlog. */
const journal_entry_t *journal_take(journal_t *self);

/* A checkpoint in the run's folder now holds all that was applied. */
void journal_trim(journal_t *self);

/* Replaces the file at `path` with `file`, which is a head and a snapshot, and with the backlog. The journal is
 * durable from then on, and lies there. On failure all is as it was. */
bool journal_follow(journal_t *self, const char *path, const plan_t *plan, buffer_t *file, problem_t *problem);

/* Afterwards all that was written outlasts the machine. After a failure, nobody knows what does. */
bool journal_sync(journal_t *self, problem_t *problem);

void journal_close(journal_t *self);
