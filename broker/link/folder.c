#include "broker/link/folder.h"

#include "common/file.h"

#include <fcntl.h>
#include <string.h>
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

bool folder_write(const char *path, const char *name, const char *file, bytes_t content, problem_t *problem)
{
    arena_t arena = {0};
    problem_t cause;
    bool written = file_replace(path_join(&arena, path, file), content, FILE_SCRATCH, &cause);
    arena_release(&arena);
    const char *rest = written ? NULL : strstr(cause.text, path);
    return written || problem_set(problem, "cannot write %s%s", name, rest ? rest + strlen(path) : "");
}
