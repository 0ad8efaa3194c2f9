/* The run's folder, and the moment at which the environment crashes.
 *
 * The server writes real files. A crash in the middle of one of its calls is faked in three steps: the folder is copied
 * at that moment, the call runs to its end with nobody listening, and the copy is put back. The linker routes write(),
 * rename() and ftruncate() through this file, so that a crash can fall before, within and after each. */
#pragma once

#include "concepts/journal.h"
#include "timeline.h"

typedef enum { CRASH_IN_SEND, CRASH_IN_FILE, CRASH_IN_WORLD, CRASH_SITE_COUNT } crash_site_t;

#define DISK_DURABLE "durable" /* the file of `run --checkpoint` */

enum { DISK_FILE_COUNT = 6 };

typedef struct {
    timeline_t *time;
    const char *folder;
    arena_t arena;

    crash_site_t crash_site;
    int64_t crash_countdown; /* it crashes when it has passed that site so many more times; 0 for never */
    bool has_crashed;
    bool had_link; /* to the durable file, at that moment */
    struct {
        bool exists;
        buffer_t content;
    } copies[DISK_FILE_COUNT];

    const journal_entry_t **journaled; /* every entry that was ever written whole */
    size_t journaled_count;
    int64_t torn_entries;
} disk_t;

/* Makes a new folder, in memory if the system allows, with the first checkpoint in it. */
void disk_open(disk_t *self, timeline_t *time, bytes_t checkpoint);
void disk_close(disk_t *self);

const char *disk_path(disk_t *self, const char *file);

/* While they are blocked, the journal is the only record of what follows. */
void disk_block_checkpoints(disk_t *self, bool blocked);

/* Surrounds a call of the server. The second puts the copy back if there was a crash; destroy the server first. */
void disk_watch(disk_t *self);
void disk_unwatch(disk_t *self);

/* Marks a moment at which the server that is being watched, if any, may crash. */
void disk_pass(crash_site_t site);
