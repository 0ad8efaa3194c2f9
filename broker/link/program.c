#include "broker/link/program.h"

#include "common/alloc.h"
#include "common/file.h"
#include "common/names.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* A restart waits for the search, and a script may lie in a home folder. */
enum { SEARCH_MAX_DEPTH = 4, SEARCH_MAX_ENTRIES = 5000 };

typedef struct {
    double moment;
    int entries_left;
    arena_t arena;
} search_t;

static double seconds_of(struct timespec moment)
{
    return (double)moment.tv_sec + (double)moment.tv_nsec / 1e9;
}

double program_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

static bool is_code(const char *name)
{
    static const char *const endings[] = {".py", ".so", ".js", ".mjs", ".jar", ".class", ".jl", ".lua", ".rb", ".R"};
    const char *dot = strrchr(name, '.');
    return dot && names_find(endings, COUNT_OF(endings), dot) < COUNT_OF(endings);
}

static bool holds_new_code(search_t *self, const char *folder, int depth)
{
    DIR *listing = opendir(folder);
    bool found = false;
    buffer_t inner = {0}; /* folders' paths, each with its zero; files come first */
    for (const struct dirent *entry = NULL;
         listing && !found && self->entries_left-- > 0 && (entry = readdir(listing));) {
        const char *path = path_join(&self->arena, folder, entry->d_name);
        struct stat file;
        bool matters = entry->d_name[0] != '.' && (entry->d_type != DT_REG || is_code(entry->d_name));
        if (matters && stat(path, &file) == 0) {
            found = S_ISREG(file.st_mode) && is_code(entry->d_name) && seconds_of(file.st_ctim) > self->moment;
            buffer_append(&inner, path, S_ISDIR(file.st_mode) && depth < SEARCH_MAX_DEPTH ? strlen(path) + 1 : 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
    for (size_t at = 0; !found && self->entries_left > 0 && at < inner.size; at += strlen(inner.data + at) + 1) {
        found = holds_new_code(self, inner.data + at, depth + 1);
    }
    buffer_release(&inner);
    return found;
}

bool program_changed_since(const char *const *words, size_t count, const char *folder, double moment)
{
    search_t search = {moment, SEARCH_MAX_ENTRIES};
    const char *home = folder; /* of its modules */
    bool changed = false;
    for (size_t i = 0; !changed && i < count; i++) {
        const char *path = path_join(&search.arena, folder ? folder : ".", words[i]);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) {
            changed = seconds_of(file.st_ctim) > moment;
            home = folder && is_code(path) ? path_folder(&search.arena, path) : home;
        }
    }
    changed = changed || (home && holds_new_code(&search, home, 0));
    arena_release(&search.arena);
    return changed;
}
