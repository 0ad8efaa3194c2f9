#include "experiments/batch/loaded.h"

#include "broker/link/program.h"
#include "common/file.h"
#include "experiments/batch/installed.h"
#include "experiments/batch/loaded_log.h"
#include "launch/cli/programs.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOG_MAX_BYTES = 1 << 30 };

static void add(buffer_t *files, const char *path, bool is_code)
{
    loaded_file_t file = {path, is_code};
    buffer_append(files, &file, sizeof file);
}

static int compare_files(const void *left, const void *right)
{
    const loaded_file_t *a = left;
    const loaded_file_t *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : b->is_code - a->is_code;
}

loaded_t loaded_clone(arena_t *arena, loaded_t self)
{
    loaded_t clone = {ARENA_NEW(arena, loaded_file_t, self.count), self.count};
    for (size_t i = 0; i < self.count; i++) {
        clone.items[i] = (loaded_file_t){arena_string(arena, self.items[i].path), self.items[i].is_code};
    }
    return clone;
}

/* Releases `files`. */
static loaded_t sort_unique(arena_t *arena, buffer_t *files)
{
    size_t count = files->size / sizeof(loaded_file_t);
    loaded_file_t *all = arena_extend(arena, files->data, count, sizeof *all);
    size_t kept = 0;
    qsort(all, count, sizeof *all, compare_files);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || strcmp(all[i].path, all[kept - 1].path) != 0) {
            all[kept++] = all[i];
        }
    }
    loaded_t settled = loaded_clone(arena, (loaded_t){all, kept});
    buffer_release(files);
    return settled;
}

static void add_entry(arena_t *arena, const char *world, const link_planned_entry_t *entry, buffer_t *files)
{
    problem_t ignored;
    char **words =
        programs_agent(arena, world, entry->role, entry->command.items, entry->command.count, entry->folder, &ignored);
    const char *program = words ? programs_locate(arena, words[0], entry->folder, &ignored) : NULL;
    if (!program) {
        return;
    }
    add(files, program, true);
    for (size_t i = 1; words[i]; i++) {
        const char *path = path_join(arena, entry->folder, loaded_path_in(words[i]));
        struct stat status;
        bool is_script = i == 1 && words[i][0] != '-' && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                         installed_by_package(program);
        add(files, path, is_script);
    }
    if (entry->is_sandboxed && entry->command.count > 0) { /* nothing tells what it loads */
        for (const char **module = program_list_modules(arena, entry->folder); *module; module++) {
            add(files, *module, true);
        }
    }
}

loaded_t loaded_before_run(arena_t *arena, const link_prepared_t *prepared)
{
    buffer_t files = {0};
    add(&files, programs_environment(arena), true);
    for (size_t i = 0; i < prepared->entries.count; i++) {
        add_entry(arena, prepared->world, &prepared->entries.items[i], &files);
    }
    return sort_unique(arena, &files);
}

static const char *put_first(arena_t *arena, const char *variable, const char *path)
{
    const char *given = getenv(variable);
    return given && given[0] ? arena_format(arena, "%s=%s:%s", variable, path, given)
                             : arena_format(arena, "%s=%s", variable, path);
}

const char **loaded_begin(arena_t *arena, const char *log, problem_t *problem)
{
    const char *library = path_join(arena, path_of_install(arena), "libexec/muster/loaded-audit.so");
    if (strchr(library, ':') || access(library, R_OK) != 0) {
        problem_write(problem, "cannot use %s, which tells what the programs of a run load: %s", library,
                      strchr(library, ':') ? "its path has a colon" : "it is missing");
        return NULL;
    }
    const char *variables[] = {arena_format(arena, LOADED_VARIABLE "=%s", log), put_first(arena, "LD_AUDIT", library),
                               put_first(arena, "PYTHONPATH", programs_shared(arena, "loaded-python")), NULL};
    return file_replace(log, bytes_of_string(""), FILE_SCRATCH, problem)
               ? arena_extend(arena, variables, COUNT_OF(variables), sizeof *variables)
               : NULL;
}

bool loaded_finish(arena_t *arena, const char *log, loaded_t *self, loaded_t *absent, problem_t *problem)
{
    buffer_t entries = {0};
    buffer_t files = {0};
    buffer_t sought = {0};
    bool read = file_read(log, LOG_MAX_BYTES, &entries, problem) ||
                problem_prefix(problem, "the list of what a run has loaded is lost, as on a full disk: ");
    buffer_append(&files, self->items, self->count * sizeof *self->items);
    const char *first = buffer_text(&entries);
    for (const char *entry = first; read && entry < first + entries.size; entry += strlen(entry) + 1) {
        if (entry[0] && entry[1] == '/') {
            add(entry[0] == LOADED_ABSENT ? &sought : &files, entry + 1, entry[0] == LOADED_CODE);
        }
    }
    *self = sort_unique(arena, &files);
    *absent = sort_unique(arena, &sought);
    buffer_release(&entries);
    return read;
}
