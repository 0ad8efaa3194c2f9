#include "experiments/batch/out_folder.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

const char *out_folder_file(const out_folder_t *self, arena_t *arena, const char *name)
{
    return path_join(arena, self->path, name);
}

bool out_folder_holds(const out_folder_t *self, arena_t *arena, const char *name)
{
    return access(out_folder_file(self, arena, name), F_OK) == 0;
}

bool out_folder_write(const out_folder_t *self, const char *name, buffer_t *content, problem_t *problem)
{
    arena_t arena = {0};
    bool written = file_replace(out_folder_file(self, &arena, name), buffer_bytes(content), FILE_DURABLE, problem);
    arena_release(&arena);
    buffer_release(content);
    return written;
}

const char *out_folder_tag(const out_folder_t *self, arena_t *arena)
{
    const char *real = path_real(arena, self->path);
    const char *path = real ? real : self->path;
    return arena_format(arena, "%s.%016" PRIx64, self->kind, (uint64_t)XXH3_64bits(path, strlen(path)));
}

static int lock(const out_folder_t *self, call_t *call)
{
    folder_make(self->path, 0777);
    const char *path = out_folder_file(self, call->arena, arena_format(call->arena, "%s.lock", self->kind));
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return call_fail(call, EXIT_BAD_INPUT, "cannot write in %s: %s", self->shown, strerror(errno));
    }
    if (fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0) {
        return EXIT_DONE;
    }
    return errno == EAGAIN || errno == EACCES
               ? call_fail(call, EXIT_FAILED, "another `muster %s` is at work in %s", self->kind, self->shown)
               : call_fail(call, EXIT_FAILED, "cannot lock %s: %s", self->shown, strerror(errno));
}

int out_folder_claim(const out_folder_t *self, call_t *call, const char *const *names)
{
    const char *manifest = arena_format(call->arena, "%s.json", self->kind);
    for (; *names; names++) {
        if (out_folder_holds(self, call->arena, *names) && !out_folder_holds(self, call->arena, manifest)) {
            return call_fail(call, EXIT_BAD_INPUT, "%s holds a %s that is of no %s; give another --out", self->shown,
                             *names, self->kind);
        }
    }
    return lock(self, call);
}
