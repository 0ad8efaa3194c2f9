/* The journal as bytes. A record is a length, a checksum and an entry's frame. One of length 0 is a sync mark, which
 * is written only once all before it is on the disk. So a bad record with a mark after it is damage, and one without is
 * the write that a crash cut short.
 *
 * `salt` seeds the checksums, so that blocks left over from an earlier file are not taken for this one's. */
#pragma once

#include "concepts/journal.h"

typedef struct {
    journal_entry_t **items;
    size_t count;
    size_t end; /* of the last whole record */
} records_t;

void records_add_entry(buffer_t *out, uint64_t salt, const journal_entry_t *entry);

/* `offset` is where in its file the mark will lie. */
void records_add_mark(buffer_t *out, uint64_t salt, size_t offset);

/* Reads from `start` up to the end or a torn record. The entries borrow nothing from `file`. */
bool records_read(arena_t *arena, bytes_t file, size_t start, uint64_t salt, records_t *out, problem_t *problem);

/* Leaves the entries that follow number `sequence`. False if one of them is missing. */
bool records_skip(records_t *self, int64_t sequence, problem_t *problem);
