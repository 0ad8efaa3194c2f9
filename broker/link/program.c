#include "broker/link/program.h"

#include "common/clock.h"
#include "common/file.h"

#include <ctype.h>
#include <dirent.h>
#include <muster/alloc.h>
#include <muster/names.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* The search is bounded, since a restart waits for it and a script may lie in a large home folder. */
enum { SEARCH_MAX_DEPTH = 4, SEARCH_MAX_ENTRIES = 5000, SEARCH_MAX_BYTES = 256 << 20, FILE_MAX_BYTES = 64 << 20 };

typedef struct {
    const char *path;
    const char *name; /* by which other files would ask for it */
    bool is_new;
} module_t;

typedef struct {
    double moment;
    int entries_left;
    long bytes_left;
    module_t *modules; /* those that the program is known to use come first */
    size_t count, capacity, used_count;
    bool has_new;
    arena_t arena;
} search_t;

double program_clock(void)
{
    return clock_seconds(CLOCK_REALTIME);
}

bool program_is_code(const char *name)
{
    static const char *const endings[] = {".py", ".so", ".js", ".mjs", ".jar", ".class", ".jl", ".lua", ".rb", ".R"};
    const char *dot = strrchr(name, '.');
    return dot && names_find(endings, COUNT_OF(endings), dot) < COUNT_OF(endings);
}

static void add_module(search_t *self, const char *path, const struct stat *file)
{
    const char *stem = path_stem(&self->arena, path);
    bool is_package = strncmp(stem, "__", 2) == 0; /* __init__.py or __main__.py */
    const char *name = is_package ? path_stem(&self->arena, path_folder(&self->arena, path)) : stem;
    module_t module = {path, arena_copy(&self->arena, name, strcspn(name, ".")),
                       clock_seconds_of(file->st_ctim) > self->moment};
    self->modules = alloc_reserve(self->modules, &self->capacity, self->count + 1, sizeof module);
    self->modules[self->count++] = module;
    self->has_new = self->has_new || module.is_new;
}

/* A folder's own files come before those of its subfolders. */
static void list_modules(search_t *self, const char *folder, int depth)
{
    static const char *const installed[] = {"site-packages", "node_modules"};
    DIR *listing = opendir(folder);
    buffer_t inner = {0}; /* the subfolders' paths, each ended by a zero byte */
    for (const struct dirent *entry = NULL; listing && self->entries_left-- > 0 && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        const char *path = path_join(&self->arena, folder, name);
        struct stat file;
        if (name[0] == '.' || (entry->d_type == DT_REG && !program_is_code(name)) || stat(path, &file) != 0) {
            continue;
        }
        if (S_ISREG(file.st_mode) && program_is_code(name)) {
            add_module(self, path, &file);
        } else if (S_ISDIR(file.st_mode) && depth < SEARCH_MAX_DEPTH &&
                   names_find(installed, COUNT_OF(installed), name) == COUNT_OF(installed)) {
            buffer_append(&inner, path, strlen(path) + 1);
        }
    }
    if (listing) {
        closedir(listing);
    }
    for (size_t at = 0; self->entries_left > 0 && at < inner.size; at += strlen(inner.data + at) + 1) {
        list_modules(self, inner.data + at, depth + 1);
    }
    buffer_release(&inner);
}

static bool is_word_part(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool mentions(bytes_t text, const char *name)
{
    size_t length = strlen(name);
    const char *end = text.data + text.size;
    for (const char *at = text.data; length > 0 && (at = memmem(at, (size_t)(end - at), name, length)); at++) {
        if ((at == text.data || !is_word_part(at[-1])) && (at + length == end || !is_word_part(at[length]))) {
            return true;
        }
    }
    return false;
}

static void use_mentioned(search_t *self, bytes_t text)
{
    for (size_t i = self->used_count; i < self->count && self->bytes_left > 0; i++) {
        module_t module = self->modules[i];
        self->bytes_left -= (long)text.size;
        if (mentions(text, module.name)) {
            self->modules[i] = self->modules[self->used_count];
            self->modules[self->used_count++] = module;
        }
    }
}

/* A search that reaches its limit assumes that there was a change. */
static bool uses_new_module(search_t *self, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        use_mentioned(self, bytes_of_string(words[i]));
    }
    buffer_t text = {0};
    bool found = false;
    for (size_t i = 0; !found && i < self->used_count; i++) {
        found = self->modules[i].is_new;
        if (!found && file_read(self->modules[i].path, FILE_MAX_BYTES, &text, &(problem_t){{0}})) {
            use_mentioned(self, buffer_bytes(&text));
        }
    }
    buffer_release(&text);
    return found || self->bytes_left <= 0;
}

bool program_changed_since(const char *const *words, size_t count, const char *folder, double moment)
{
    search_t search = {moment, SEARCH_MAX_ENTRIES, SEARCH_MAX_BYTES};
    const char *home = folder; /* of its modules */
    for (size_t i = 0; i < count; i++) {
        const char *path = path_join(&search.arena, folder ? folder : ".", words[i]);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) {
            add_module(&search, path, &file);
            home = folder && program_is_code(path) ? path_folder(&search.arena, path) : home;
        }
    }
    search.used_count = search.count;
    if (home && !search.has_new) {
        list_modules(&search, home, 0);
    }
    bool changed = search.has_new && uses_new_module(&search, words, count);
    free(search.modules);
    arena_release(&search.arena);
    return changed;
}

const char **program_list_modules(arena_t *arena, const char *folder)
{
    search_t search = {.entries_left = SEARCH_MAX_ENTRIES};
    list_modules(&search, folder, 0);
    const char **paths = ARENA_NEW(arena, const char *, search.count + 1);
    for (size_t i = 0; i < search.count; i++) {
        paths[i] = arena_string(arena, search.modules[i].path);
    }
    free(search.modules);
    arena_release(&search.arena);
    return paths;
}
