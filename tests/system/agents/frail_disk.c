/* Preloaded into a run, it keeps in the folder $FRAIL_DISK what a power cut would leave of the file $FRAIL_FILE: the
 * content of each inode at its last sync, and in `name` the file's inode at its folder's last sync.
 *
 * A file `broken` there makes every sync fail. One called `fuse` loses a byte around each sync and after a rename,
 * and the process is killed when it is empty. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_on_disk(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("FRAIL_DISK"), name);
    return open(path, flags | O_CLOEXEC, 0600);
}

static void burn_fuse(void)
{
    int fuse = open_on_disk("fuse", O_WRONLY);
    off_t left = fuse < 0 ? 0 : lseek(fuse, 0, SEEK_END);
    if (left > 0 && ftruncate(fuse, left - 1) == 0 && left == 1) {
        raise(SIGKILL);
    }
    close(fuse);
}

static void keep(int descriptor, const struct stat *status)
{
    char name[64];
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    int from = open(name, O_RDONLY | O_CLOEXEC);
    snprintf(name, sizeof name, "%ju", (uintmax_t)status->st_ino);
    int to = open_on_disk(name, O_WRONLY | O_CREAT); /* not emptied first, since a kill may come at any moment */
    if (sendfile(to, from, NULL, (size_t)status->st_size) != status->st_size || ftruncate(to, status->st_size) != 0) {
        abort();
    }
    close(from);
    close(to);
}

static int pretend_to_sync(int descriptor)
{
    int broken = open_on_disk("broken", O_RDONLY);
    struct stat status;
    if (close(broken) == 0 || fstat(descriptor, &status) != 0) {
        errno = EIO;
        return -1;
    }
    burn_fuse();
    const char *file = getenv("FRAIL_FILE");
    if (!S_ISDIR(status.st_mode)) {
        keep(descriptor, &status);
    } else if (file && stat(file, &status) == 0) {
        int name = open_on_disk("name", O_WRONLY | O_CREAT);
        dprintf(name, "%20ju", (uintmax_t)status.st_ino);
        close(name);
    }
    burn_fuse();
    return 0;
}

#pragma GCC visibility push(default)

int fsync(int fd)
{
    return pretend_to_sync(fd);
}

int fdatasync(int fildes)
{
    return pretend_to_sync(fildes);
}

int rename(const char *old, const char *new)
{
    int result = renameat(AT_FDCWD, old, AT_FDCWD, new);
    int cause = errno;
    burn_fuse();
    errno = cause;
    return result;
}
