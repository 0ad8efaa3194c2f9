#include "disk.h"

#include "broker/link/folder.h"
#include "common/file.h"

#include <fcntl.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT FOLDER_CHECKPOINT ".draft"
#define DURABLE_DRAFT "." DISK_DURABLE ".muster-" FOLDER_BESIDE_DRAFT

enum { JOURNAL_HEADER_BYTES = 16 }; /* an entry's size, then its checksum */

static const char *const files[DISK_FILE_COUNT] = {FOLDER_CHECKPOINT, DRAFT,        FOLDER_JOURNAL,
                                                   FOLDER_MARK,       DISK_DURABLE, DURABLE_DRAFT};

static disk_t *watched; /* global, since the system's functions take no context */

const char *disk_path(disk_t *self, const char *file)
{
    return path_join(&self->arena, self->folder, file);
}

static void put_file(const char *path, bytes_t content)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(descriptor >= 0 && file_write_all(descriptor, content), "cannot write into the run's folder");
    close(descriptor);
}

void disk_open(disk_t *self, timeline_t *time, bytes_t checkpoint)
{
    *self = (disk_t){.time = time};
    const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : P_tmpdir;
    self->folder = mkdtemp(arena_format(&self->arena, "%s/muster-test-XXXXXX", parent));
    require(self->folder, "cannot make a folder for the run");
    put_file(disk_path(self, FOLDER_CHECKPOINT), checkpoint);
}

void disk_close(disk_t *self)
{
    for (size_t i = 0; i < DISK_FILE_COUNT; i++) {
        remove(disk_path(self, files[i]));
        buffer_release(&self->copies[i].content);
    }
    require(rmdir(self->folder) == 0, "the server has written a file that disk.c does not know");
    arena_release(&self->arena);
}

static bool has_link(disk_t *self)
{
    return readlink(disk_path(self, FOLDER_CHECKPOINT), &(char){0}, 1) > 0;
}

void disk_block_checkpoints(disk_t *self, bool blocked)
{
    remove(disk_path(self, DRAFT));
    const char *draft = disk_path(self, has_link(self) ? DURABLE_DRAFT : DRAFT);
    remove(draft);
    require(!blocked || mkdir(draft, 0700) == 0, "cannot block the checkpoints");
}

void disk_watch(disk_t *self)
{
    watched = self;
}

void disk_unwatch(disk_t *self)
{
    watched = NULL;
    if (self->has_crashed && !self->had_link) {
        unlink(disk_path(self, FOLDER_CHECKPOINT));
    }
    for (size_t i = 0; self->has_crashed && i < DISK_FILE_COUNT; i++) {
        if (self->copies[i].exists) {
            put_file(disk_path(self, files[i]), buffer_bytes(&self->copies[i].content));
        } else {
            unlink(disk_path(self, files[i]));
        }
    }
    self->has_crashed = false;
}

static bool is_crash_due(crash_site_t site)
{
    return watched && watched->crash_site == site && watched->crash_countdown > 0 && --watched->crash_countdown == 0;
}

static void crash(disk_t *self)
{
    timeline_log(self->time, "the environment crashes in mid-call");
    for (size_t i = 0; i < DISK_FILE_COUNT; i++) {
        self->copies[i].exists =
            file_read(disk_path(self, files[i]), INT32_MAX, &self->copies[i].content, &(problem_t){{0}});
    }
    self->has_crashed = true;
    self->had_link = has_link(self);
    watched = NULL;
}

void disk_pass(crash_site_t site)
{
    if (is_crash_due(site)) {
        crash(watched);
    }
}

static bool is_journal_entry(const void *data, size_t size)
{
    uint64_t announced = size - JOURNAL_HEADER_BYTES;
    return size > JOURNAL_HEADER_BYTES && memcmp(data, &announced, sizeof announced) == 0;
}

static void note_entry(disk_t *self, const char *data, size_t size)
{
    bytes_t encoded = {data + JOURNAL_HEADER_BYTES, size - JOURNAL_HEADER_BYTES};
    timeline_log_frame(self->time, "environment", "journal", encoded);
    frame_t frame = parse_frame(&self->arena, encoded);
    self->journaled = arena_extend(&self->arena, self->journaled, self->journaled_count, sizeof *self->journaled);
    self->journaled[self->journaled_count++] = bind_value(&self->arena, JOURNAL_ENTRY_TYPE, &frame.fields);
}

/* The names are those that the linker's --wrap gives. */
ssize_t real_write(int descriptor, const void *data, size_t size) __asm__("__real_write");
ssize_t wrap_write(int descriptor, const void *data, size_t size) __asm__("__wrap_write");
int real_rename(const char *from, const char *to) __asm__("__real_rename");
int wrap_rename(const char *from, const char *to) __asm__("__wrap_rename");
int real_ftruncate(int descriptor, off_t size) __asm__("__real_ftruncate");
int wrap_ftruncate(int descriptor, off_t size) __asm__("__wrap_ftruncate");

ssize_t wrap_write(int descriptor, const void *data, size_t size)
{
    disk_pass(CRASH_IN_FILE);
    if (is_crash_due(CRASH_IN_FILE)) {
        ssize_t part = real_write(descriptor, data, random_below(&watched->time->random, size));
        watched->torn_entries += is_journal_entry(data, size);
        crash(watched);
        return part;
    }
    ssize_t written = real_write(descriptor, data, size);
    if (watched && is_journal_entry(data, size)) {
        note_entry(watched, data, size);
    }
    disk_pass(CRASH_IN_FILE);
    return written;
}

int wrap_rename(const char *from, const char *to)
{
    int result = real_rename(from, to);
    disk_pass(CRASH_IN_FILE);
    return result;
}

int wrap_ftruncate(int descriptor, off_t size)
{
    int result = real_ftruncate(descriptor, size);
    disk_pass(CRASH_IN_FILE);
    return result;
}
