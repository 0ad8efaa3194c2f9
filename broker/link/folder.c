#include "broker/link/folder.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/un.h>
#include <unistd.h>

const char *folder_endpoint(arena_t *arena, const char *folder, const char *socket)
{
    if (strlen(folder) + 1 + strlen(socket) < sizeof((struct sockaddr_un *)NULL)->sun_path) {
        return arena_format(arena, "ipc://%s/%s", folder, socket);
    }
    int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return arena_format(arena, "ipc:///proc/%d/fd/%d/%s", getpid(), descriptor, socket);
}

const char *folder_beside(arena_t *arena, const char *file, const char *kind)
{
    return path_join(arena, path_folder(arena, file), arena_format(arena, ".%s.muster-%s", path_name(file), kind));
}

bool folder_write(const char *path, const char *name, const char *file, bytes_t content, problem_t *problem)
{
    arena_t arena = {0};
    problem_t cause;
    bool written = file_replace(path_join(&arena, path, file), content, FILE_SCRATCH, &cause);
    arena_release(&arena);
    const char *rest = written ? NULL : strstr(cause.text, path);
    return written || problem_set(problem, "cannot write %s%s", name, rest ? rest + strlen(path) : "");
}

void *folder_map(const char *path, size_t size, problem_t *problem)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    /* The room is reserved now, since a store into a hole on a full disk would be a SIGBUS. */
    int error = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, (off_t)size);
    void *mapped = error ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapped == MAP_FAILED) {
        problem_write(problem, "cannot write %s: %s", path, strerror(error ? error : errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return mapped == MAP_FAILED ? NULL : mapped;
}
