#include "broker/trace/reservation.h"

#include "broker/trace/block.h"
#include "broker/trace/reader.h"
#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool begins_before(const char *path, int64_t tick)
{
    trace_t *trace = tick > 0 ? trace_open(path, &(problem_t){{0}}) : NULL;
    bool before = trace && trace_facts(trace)->opening->first_tick < tick;
    trace_destroy(&trace);
    return before;
}

int reserve_trace(const char *path, int64_t first_tick, problem_t *problem)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    struct stat status;
    const char *cause = NULL;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        cause = strerror(errno);
    } else if (!S_ISREG(status.st_mode)) {
        cause = "it is not a regular file";
    } else if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        cause = "another run is recording to it";
    } else if (status.st_size > 0 && !block_read_head(descriptor, &(int64_t){0}, problem)) {
        cause = "it is not a trace of this version, so it is left as it is";
    } else if (status.st_size > 0 && begins_before(path, first_tick)) {
        cause = "it holds ticks from before this run begins, so it is left as it is; name another file";
    }
    if (!cause) {
        return descriptor;
    }
    problem_write(problem, "cannot record to %s: %s", path, cause);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return -1;
}

bool release_trace(int descriptor, const char *path, problem_t *problem)
{
    struct stat status;
    if (!file_is_at(descriptor, path)) {
        return problem_set(problem, "%s was moved, replaced or deleted during the run", path);
    }
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0) {
        unlink(path);
    }
    return true;
}
