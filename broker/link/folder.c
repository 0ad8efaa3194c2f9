#include "broker/link/folder.h"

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
