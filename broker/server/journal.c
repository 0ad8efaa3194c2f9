#include "broker/server/journal.h"

#include "broker/link/folder.h"
#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot(const char *action, const char *path, problem_t *problem)
{
    return problem_set(problem, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool cut_to_size(const journal_t *self)
{
    return ftruncate(self->descriptor, (off_t)self->size) == 0;
}

/* Others may be able to write to the file, and the run's own entries have a seal if it has a key. */
static bool read_durable(journal_t *self, bytes_t saved, records_t *out, problem_t *problem)
{
    const seal_key_t *key = self->plan->seal_key;
    checkpoint_file_t parts;
    if (!checkpoint_file_open(saved, &parts, problem) ||
        !checkpoint_file_read_journal(&self->arena, self->path, saved, &parts, self->sequence, key, out, problem)) {
        return false;
    }
    self->salt = parts.salt;
    for (size_t i = 0; key && i < out->count; i++) {
        if (!checkpoint_file_vouches_for(out->items[i])) {
            return problem_set(problem, "it has changed, and now adds an agent without your seal");
        }
    }
    return true;
}

static bool read_backlog(journal_t *self, bytes_t saved, problem_t *problem)
{
    records_t records;
    if (journal_is_durable(self) ? !read_durable(self, saved, &records, problem)
                                 : !records_read(&self->arena, saved, 0, 0, &records, problem) ||
                                       !records_skip(&records, self->sequence, problem)) {
        return problem_prefix(problem, "%s: ", self->path);
    }
    self->backlog = records.items;
    self->backlog_count = records.count;
    self->size = records.end;
    return true;
}

bool journal_open(journal_t *self, const char *path, const plan_t *plan, int64_t sequence, problem_t *problem)
{
    *self = (journal_t){.descriptor = open(path, O_RDWR | (plan ? 0 : O_CREAT) | O_APPEND | O_CLOEXEC, 0600),
                        .sequence = sequence,
                        .plan = plan};
    self->path = arena_string(&self->arena, path);
    self->is_unsynced = self->is_pressing = self->has_new_name = plan != NULL; /* its last writer may have died first */
    if (self->descriptor < 0) {
        return cannot("open", path, problem);
    }
    buffer_t saved = {0};
    bool read = file_read(path, SSIZE_MAX, &saved, problem) && read_backlog(self, buffer_bytes(&saved), problem);
    buffer_release(&saved);
    return read && (cut_to_size(self) || cannot("write", path, problem));
}

static bool write_record(journal_t *self, buffer_t *record, problem_t *problem)
{
    bool written = (!journal_is_durable(self) || self->size + record->size <= CHECKPOINT_FILE_MAX_BYTES ||
                    problem_set(problem, "%s would be above the limit of 2 GiB", self->path)) &&
                   (file_write_all(self->descriptor, buffer_bytes(record)) || cannot("write", self->path, problem));
    if (written) {
        self->size += record->size;
    } else {
        cut_to_size(self);
    }
    buffer_release(record);
    return written;
}

bool journal_append(journal_t *self, journal_entry_t *entry, problem_t *problem)
{
    entry->sequence = self->sequence + 1;
    buffer_t record = {0};
    if (journal_is_durable(self)) {
        checkpoint_file_add_entry(&record, self->path, self->plan, self->salt, entry);
    } else {
        records_add_entry(&record, self->salt, entry);
    }
    if (!write_record(self, &record, problem)) {
        return false;
    }
    self->sequence++;
    self->tick = entry->tick > self->tick ? entry->tick : self->tick;
    self->is_unsynced = journal_is_durable(self);
    /* A command is synced when it is answered. An agent may answer every tick, which is too often to wait for. */
    self->is_pressing |= self->is_unsynced && !entry->id && !entry->answer_of;
    return true;
}

const journal_entry_t *journal_take(journal_t *self)
{
    self->backlog_count--;
    self->sequence = (*self->backlog)->sequence;
    return *self->backlog++;
}

void journal_trim(journal_t *self)
{
    if (self->backlog_count == 0 && self->size > 0 && ftruncate(self->descriptor, 0) == 0) {
        self->size = 0;
    }
}

static bool is_free_to_replace(const journal_t *self, const char *path, problem_t *problem)
{
    return !journal_is_durable(self) || file_is_at(self->descriptor, path) || lstat(path, &(struct stat){0}) != 0 ||
           problem_set(problem, "%s was replaced during the run, and is left as it is", path);
}

/* The draft has one name, so that crashes leave one at most. The supervisor's lock keeps other runs from it. */
static bool replace(journal_t *self, const char *path, bytes_t content, problem_t *problem)
{
    arena_t arena = {0};
    const char *draft = folder_beside(&arena, path, FOLDER_BESIDE_DRAFT);
    struct stat status;
    bool exists = (journal_is_durable(self) ? fstat(self->descriptor, &status) : stat(path, &status)) == 0;
    unlink(draft);
    int descriptor = open(draft, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, exists ? 0600 : 0666);
    if (descriptor >= 0 && exists) {
        fchmod(descriptor, status.st_mode & 0777); /* a private file stays private */
    }
    bool replaced = ((descriptor >= 0 && file_write_all(descriptor, content) && fsync(descriptor) == 0) ||
                     cannot("write", path, problem)) &&
                    is_free_to_replace(self, path, problem) &&
                    (rename(draft, path) == 0 || cannot("write", path, problem));
    if (replaced) {
        close(self->descriptor);
        self->descriptor = descriptor;
        self->size = content.size;
        self->is_unsynced = false;
        self->is_pressing = self->has_new_name = true;
    } else if (descriptor >= 0) {
        close(descriptor);
        unlink(draft);
    }
    arena_release(&arena);
    return replaced;
}

bool journal_follow(journal_t *self, const char *path, const plan_t *plan, buffer_t *file, problem_t *problem)
{
    uint64_t salt = checkpoint_file_end_snapshot(file);
    for (size_t i = 0; i < self->backlog_count; i++) {
        checkpoint_file_add_entry(file, path, plan, salt, self->backlog[i]);
    }
    if (self->backlog_count > 0) {
        records_add_mark(file, salt, file->size);
    }
    if (file->size > CHECKPOINT_FILE_MAX_BYTES) {
        return problem_set(problem, "%s would be above the limit of 2 GiB", path);
    }
    if (!replace(self, path, buffer_bytes(file), problem)) {
        return false;
    }
    self->path = journal_is_durable(self) ? self->path : arena_string(&self->arena, path);
    self->plan = plan;
    self->salt = salt;
    return true;
}

/* What is appended to a file that has been deleted or moved away is of no use. */
static bool put_back(journal_t *self, problem_t *problem)
{
    arena_t arena = {0};
    buffer_t content = {0};
    bool is_back =
        file_read(arena_format(&arena, "/proc/self/fd/%d", self->descriptor), SSIZE_MAX, &content, problem) &&
        replace(self, self->path, buffer_bytes(&content), problem);
    buffer_release(&content);
    arena_release(&arena);
    return is_back;
}

bool journal_sync(journal_t *self, problem_t *problem)
{
    bool needs_mark = self->is_unsynced;
    if (needs_mark && !file_is_at(self->descriptor, self->path) && !put_back(self, problem)) {
        return false;
    }
    if ((self->is_unsynced && fdatasync(self->descriptor) != 0) ||
        (self->has_new_name && !file_sync_name(self->path))) {
        return cannot("sync", self->path, problem);
    }
    self->is_unsynced = self->is_pressing = self->has_new_name = false;
    if (needs_mark) {
        buffer_t mark = {0};
        records_add_mark(&mark, self->salt, self->size);
        write_record(self, &mark, &(problem_t){{0}}); /* without it, damage would only pass for a torn end */
    }
    return true;
}

void journal_close(journal_t *self)
{
    if (self->path && self->descriptor >= 0) {
        close(self->descriptor);
    }
    arena_release(&self->arena);
    *self = (journal_t){0};
}
