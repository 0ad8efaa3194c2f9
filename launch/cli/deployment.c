#include "launch/cli/deployment.h"

#include "broker/link/folder.h"
#include "common/clock.h"
#include "common/file.h"
#include "launch/cli/ending.h"
#include "launch/cli/present.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <muster/alloc.h>
#include <muster/type.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SUFFIX = 10000 };

/* Anybody can make a folder in /tmp, so one that is found there must be the user's own. */
static bool make_private(const char *path, problem_t *problem)
{
    struct stat status;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0) {
        return problem_set(problem, "cannot make %s: %s", path, strerror(errno));
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) {
        return problem_set(problem, "%s is not a folder of yours; set MUSTER_RUN_DIR to one that is", path);
    }
    return (status.st_mode & 0077) == 0 || chmod(path, 0700) == 0 ||
           problem_set(problem, "cannot make %s private: %s", path, strerror(errno));
}

static const char *chosen_root(void)
{
    const char *chosen = getenv("MUSTER_RUN_DIR");
    return chosen && chosen[0] ? chosen : NULL;
}

const char *deployment_root_path(arena_t *arena)
{
    if (chosen_root()) {
        return path_absolute(arena, chosen_root());
    }
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    struct stat status;
    bool usable = runtime && runtime[0] == '/' && stat(runtime, &status) == 0 && status.st_uid == geteuid();
    return usable ? path_join(arena, runtime, "muster") : arena_format(arena, "/tmp/muster-%u", geteuid());
}

const char *deployment_root(const call_t *call)
{
    if (chosen_root()) {
        folder_make(chosen_root(), 0700);
    }
    const char *root = deployment_root_path(call->arena);
    return chosen_root() || make_private(root, call->problem) ? root : NULL;
}

static deployment_t named(arena_t *arena, const char *root, const char *name)
{
    const char *folder = path_join(arena, root, name);
    return (deployment_t){arena_string(arena, name), folder, path_join(arena, folder, "logs")};
}

static int open_lock(const deployment_t *self, int flags)
{
    arena_t arena = {0};
    int descriptor = open(path_join(&arena, self->folder, "lock"), flags | O_CLOEXEC | O_NOFOLLOW, 0600);
    arena_release(&arena);
    return descriptor;
}

bool deployment_is_running(const deployment_t *self)
{
    int descriptor = open_lock(self, O_RDONLY);
    struct flock lock = {.l_type = F_WRLCK};
    bool held = descriptor >= 0 && fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return held;
}

bool deployment_is_deleted(const deployment_t *self)
{
    return faccessat(self->descriptor, FOLDER_CHECKPOINT, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
}

static int check_name(call_t *call, const char *name)
{
    return name_is_valid(name)
               ? EXIT_DONE
               : call_fail(call, EXIT_BAD_INPUT,
                           "--name: \"%s\" is no name (up to 64 letters, digits, \"-\" and \"_\")", name);
}

int deployment_locate(call_t *call, const char *name, deployment_t *out)
{
    if (check_name(call, name) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    const char *root = deployment_root(call);
    if (!root) {
        return EXIT_FAILED;
    }
    *out = named(call->arena, root, name);
    return make_private(out->folder, call->problem) ? EXIT_DONE : EXIT_FAILED;
}

static void remove_matching(const char *folder, const char *const *patterns, size_t count)
{
    DIR *entries = opendir(folder);
    for (const struct dirent *entry = NULL; entries && (entry = readdir(entries));) {
        for (size_t i = 0; i < count; i++) {
            if (fnmatch(patterns[i], entry->d_name, 0) == 0) {
                unlinkat(dirfd(entries), entry->d_name, 0);
            }
        }
    }
    if (entries) {
        closedir(entries);
    }
}

void deployment_tidy(const deployment_t *self)
{
    static const char *const transient[] = {FOLDER_AGENTS,  FOLDER_CONTROL, FOLDER_TAP,    (FOLDER_CHECKPOINT ".*"),
                                            FOLDER_JOURNAL, FOLDER_MARK,    FOLDER_LOADED, FOLDER_CHECKPOINT};
    remove_matching(self->held, transient, COUNT_OF(transient));
}

/* The folder is locked too, since a run may go on after the file has been deleted. A run that is ending releases the
 * two locks one after the other. */
static bool hold_folder(arena_t *arena, deployment_t *self)
{
    enum { TRIES = 100, PAUSE_MS = 10 };
    self->descriptor = open(self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 1; flock(self->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
        if (tries == TRIES) {
            close(self->descriptor);
            errno = EAGAIN;
            return false;
        }
        poll(NULL, 0, PAUSE_MS);
    }
    self->held = arena_format(arena, "/proc/self/fd/%d", self->descriptor);
    self->logs = path_join(arena, self->held, "logs");
    return self->descriptor >= 0;
}

/* The descriptors stay open for the life of the process. */
static int lock_folder(call_t *call, deployment_t *self, bool *taken)
{
    int descriptor = open_lock(self, O_RDWR | O_CREAT);
    if (descriptor < 0) {
        return call_fail(call, EXIT_FAILED, "cannot write in %s: %s", self->folder, strerror(errno));
    }
    *taken = fcntl(descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 && hold_folder(call->arena, self);
    int error = errno;
    if (*taken) {
        return EXIT_DONE;
    }
    close(descriptor);
    return error == EAGAIN || error == EACCES
               ? EXIT_DONE
               : call_fail(call, EXIT_FAILED, "cannot lock %s: %s", self->folder, strerror(error));
}

int deployment_claim(call_t *call, const char *usual, deployment_t *out)
{
    const char *chosen = call_text(call, "name");
    usual = name_is_valid(usual) && strlen(usual) < NAME_MAX_LENGTH - 8 ? usual : "run";
    bool taken = false;
    for (int number = 1; !taken && number <= (chosen ? 1 : MAX_SUFFIX); number++) {
        const char *name = chosen ? chosen : number > 1 ? arena_format(call->arena, "%s-%d", usual, number) : usual;
        int status = deployment_locate(call, name, out);
        status = status == EXIT_DONE ? lock_folder(call, out, &taken) : status;
        if (status != EXIT_DONE) {
            return status;
        }
    }
    if (!taken) {
        return call_fail(call, EXIT_FAILED,
                         "the name \"%s\" is already in use; pick another --name, or `muster stop --name %s`",
                         out->name, out->name);
    }
    const char *kept = ending_keep_checkpoint(out, call->arena);
    if (kept && !ending_is_resumed(out, call)) {
        present_note("the last run called \"%s\" was cut short; %s", out->name, kept);
    }
    deployment_tidy(out);
    ending_clear(out);
    remove_matching(out->logs, (const char *[]){"*.log", "*.log.1"}, 2);
    return make_private(out->logs, call->problem) ? EXIT_DONE : EXIT_FAILED;
}

int deployment_claim_hidden(call_t *call, const char *name, deployment_t *out)
{
    const char *root = deployment_root(call);
    if (!root) {
        return EXIT_FAILED;
    }
    char *folder = (char *)path_join(call->arena, root, ".past-XXXXXX");
    *out = (deployment_t){name, folder};
    if (!mkdtemp(folder) || !hold_folder(call->arena, out)) {
        return call_fail(call, EXIT_FAILED, "cannot write in %s: %s", root, strerror(errno));
    }
    return make_private(out->logs, call->problem) ? EXIT_DONE : EXIT_FAILED;
}

void deployment_remove(const deployment_t *self)
{
    remove_matching(self->logs, (const char *[]){"*"}, 1);
    rmdir(self->logs);
    remove_matching(self->held, (const char *[]){"*"}, 1);
    close(self->descriptor);
    rmdir(self->folder);
}

typedef struct {
    buffer_t running; /* their names */
    size_t running_count;
    deployment_t found;
    double ended_at;
} survey_t;

static void consider(survey_t *survey, deployment_t candidate)
{
    struct stat status;
    if (deployment_is_running(&candidate)) {
        buffer_format(&survey->running, "%s%s", survey->running_count++ ? ", " : "", candidate.name);
        survey->found = candidate;
    } else if (survey->running_count == 0 && access(candidate.logs, F_OK) == 0 &&
               stat(candidate.folder, &status) == 0) { /* which changes as a run's sockets are removed */
        double ended_at = clock_seconds_of(status.st_mtim);
        survey->found = ended_at > survey->ended_at ? candidate : survey->found;
        survey->ended_at = fmax(ended_at, survey->ended_at);
    }
}

int deployment_find(call_t *call, bool or_ended, deployment_t *out)
{
    const char *chosen = call_text(call, "name");
    if (chosen && check_name(call, chosen) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    const char *root = deployment_root(call);
    if (!root) {
        return EXIT_FAILED;
    }
    survey_t survey = {0};
    struct dirent **entries = NULL;
    int count = scandir(root, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (chosen ? strcmp(entries[i]->d_name, chosen) == 0 : name_is_valid(entries[i]->d_name)) {
            consider(&survey, named(call->arena, root, entries[i]->d_name));
        }
        free(entries[i]);
    }
    free(entries);
    *out = survey.found;
    int status = EXIT_DONE;
    if (survey.running_count > 1) {
        status = call_fail(call, EXIT_BAD_INPUT, "several deployments are running (%s); pick one with --name",
                           buffer_text(&survey.running));
    } else if (!out->name || (survey.running_count == 0 && !or_ended)) {
        const char *failure = out->name ? ending_read_failure(out, call->arena) : NULL;
        const char *which = chosen ? arena_format(call->arena, " called \"%s\"", chosen) : "";
        const char *more = failure  ? arena_format(call->arena, ". The last, \"%s\", %s", out->name, failure)
                           : chosen ? ""
                                    : "; start one with `muster run`";
        status = call_fail(call, EXIT_FAILED, "no deployment%s is running%s", which, more);
    }
    buffer_release(&survey.running);
    return status;
}
