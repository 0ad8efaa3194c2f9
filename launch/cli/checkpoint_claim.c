#include "launch/cli/checkpoint_claim.h"

#include "broker/link/folder.h"
#include "broker/server/checkpoint_file.h"
#include "common/file.h"
#include "launch/cli/present.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/text.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

void checkpoint_claim_note_source(checkpoint_claim_t *self, const call_t *call)
{
    if (call_has(call, "from")) {
        stat(call_text(call, "from"), &self->read);
    }
}

static bool goes_on(const link_prepared_t *prepared)
{
    return prepared->has_resumed && !prepared->resumed.is_fork;
}

bool checkpoint_claim_resume_clock(call_t *call, const link_prepared_t *prepared, link_setup_t *setup)
{
    const link_resumed_t *resumed = &prepared->resumed;
    if (!prepared->has_resumed) {
        return !call_has(call, "without-journal") ||
               problem_set(call->problem, "--without-journal goes with --from and a file of --checkpoint");
    }
    if (setup->has_ticks && setup->ticks < resumed->last_tick) {
        return problem_set(call->problem, "--ticks counts from tick 0, and %s is already at tick %" PRId64,
                           call_text(call, "from"), resumed->last_tick);
    }
    if (!setup->has_ticks) {
        setup->has_ticks = resumed->has_ticks;
        setup->ticks = resumed->ticks;
    }
    if (!call_has(call, "fast") && !call_has(call, "speed")) {
        setup->fast = resumed->speed == 0;
        setup->speed = setup->fast ? setup->speed : resumed->speed;
    }
    return true;
}

/* The file need not exist, but its folder must. */
static const char *locate(arena_t *arena, const char *path)
{
    const char *real = path_real(arena, path);
    const char *folder = real ? NULL : path_real(arena, path_folder(arena, path));
    return folder ? path_join(arena, folder, path_name(path)) : real;
}

static bool is_named_by(call_t *call, const char *flag, const char *path)
{
    const char *other = call_has(call, flag) ? locate(call->arena, call_text(call, flag)) : NULL;
    return other && strcmp(other, path) == 0;
}

/* The file itself cannot hold the lock, since each checkpoint replaces it. A run that ends deletes the lock's file,
 * and may do so between the two calls here. */
static bool take_lock(checkpoint_claim_t *self, call_t *call, const char *path)
{
    const char *lock = folder_beside(call->arena, path, FOLDER_BESIDE_LOCK);
    for (;;) {
        int descriptor = open(lock, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
        if (descriptor < 0) {
            return problem_set(call->problem, "%s", strerror(errno));
        }
        bool is_taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!is_taken && file_is_at(descriptor, lock)) {
            self->lock = lock;
            self->descriptor = descriptor;
            return true;
        }
        close(descriptor);
        if (is_taken) {
            return problem_set(call->problem, "another run is keeping it");
        }
    }
}

static bool is_unchanged(const struct stat *before, const struct stat *now)
{
    return before->st_ino == now->st_ino && before->st_size == now->st_size &&
           before->st_mtim.tv_sec == now->st_mtim.tv_sec && before->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

static bool check_content(checkpoint_claim_t *self, call_t *call, const link_prepared_t *prepared, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        self->is_new = true;
        return errno == ENOENT || problem_set(call->problem, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return problem_set(call->problem, "it is not a regular file");
    }
    if (access(path, W_OK) != 0) {
        return problem_set(call->problem, "%s", strerror(errno));
    }
    if (status.st_size == 0) {
        self->is_new = true;
        return true;
    }
    if (!file_replaceable(call->arena, path, 0, CHECKPOINT_FILE_MAGIC, "", &(problem_t){{0}})) {
        return problem_set(call->problem, "it is not a checkpoint, so it is left as it is");
    }
    if (!is_named_by(call, "from", path)) {
        return problem_set(call->problem, "it holds an earlier run, so it is left as it is. Go on with that run with "
                                          "--from, or delete the file, or name another");
    }
    if (!goes_on(prepared)) {
        return problem_set(call->problem, "this is a fork of the run that it holds; name another file");
    }
    return is_unchanged(&self->read, &status) ||
           problem_set(call->problem, "another run has just written to it; try again");
}

static bool claim(checkpoint_claim_t *self, call_t *call, const link_prepared_t *prepared, const char *named)
{
    const char *path = named[0] ? locate(call->arena, named) : NULL;
    if (!path) {
        return problem_set(call->problem, "%s", strerror(named[0] ? errno : ENOENT));
    }
    if (!text_is_valid(bytes_of_string(path))) {
        return problem_set(call->problem, "its path must be UTF-8 text");
    }
    if (is_named_by(call, "record", path) || is_named_by(call, "series", path)) {
        return problem_set(call->problem, "the run is recording to it");
    }
    if (!take_lock(self, call, path) || !check_content(self, call, prepared, path)) {
        return false;
    }
    self->path = path;
    return true;
}

bool checkpoint_claim_take(checkpoint_claim_t *self, call_t *call, const link_prepared_t *prepared)
{
    bool is_named = call_has(call, "checkpoint");
    const char *named = call_text(call, is_named ? "checkpoint" : "from");
    if (!is_named && !goes_on(prepared)) {
        if (prepared->has_resumed) {
            present_note("this is a fork, so %s is left as it is; --checkpoint keeps a file for the fork", named);
        }
        return true;
    }
    if (claim(self, call, prepared, named)) {
        return true;
    }
    problem_t cause = *call->problem;
    return problem_set(call->problem, "cannot keep a checkpoint in %s: %s%s", named, cause.text,
                       is_named ? "" : "; --checkpoint names another file to go on in");
}

void checkpoint_claim_release(checkpoint_claim_t *self, bool keeps_file)
{
    arena_t arena = {0};
    if (self->path) {
        unlink(folder_beside(&arena, self->path, FOLDER_BESIDE_DRAFT));
    }
    if (self->path && self->is_new && !keeps_file) {
        unlink(self->path);
    }
    if (self->lock && file_is_at(self->descriptor, self->lock)) {
        unlink(self->lock);
    }
    if (self->lock) {
        close(self->descriptor);
    }
    *self = (checkpoint_claim_t){0};
    arena_release(&arena);
}
