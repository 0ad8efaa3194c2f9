/* Whole files, in and out. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/export.h>
#include <muster/problem.h>

/* Replaces the content of `out`. A file of more than `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, buffer_t *out, problem_t *problem) MUSTER_PREFIXED(file_read);

/* Writes all of `content`, or sets errno. */
bool file_write_all(int descriptor, bytes_t content) MUSTER_PREFIXED(file_write_all);

typedef enum {
    FILE_SCRATCH, /* outlives the writer's crash; only one process at a time writes this path */
    FILE_DURABLE, /* outlives the machine's too */
} file_care_t;

/* Afterwards `path` holds either its earlier content or all of the new one, whatever happens meanwhile. */
bool file_replace(const char *path, bytes_t content, file_care_t care, problem_t *problem)
    MUSTER_PREFIXED(file_replace);

/* Where to write `path` so that nothing but an earlier file of the same kind is lost. It must be new, empty or start
 * with `magic` at byte `offset`; otherwise the result is NULL, and the problem says that it is no `kind`. A symbolic
 * link is followed, and so stays. */
const char *file_replaceable(arena_t *arena, const char *path, size_t offset, const char *magic, const char *kind,
                             problem_t *problem) MUSTER_PREFIXED(file_replaceable);

/* Whether `path` names the very file that is open. */
bool file_is_at(int descriptor, const char *path) MUSTER_PREFIXED(file_is_at);

/* Makes a folder and those above it, as far as it can. The first write into it tells what went wrong. */
void folder_make(const char *path, unsigned mode) MUSTER_PREFIXED(folder_make);

/* The folder that holds `path`; "." when it names none. */
const char *path_folder(arena_t *arena, const char *path) MUSTER_PREFIXED(path_folder);

/* `path` as seen from `folder`. An absolute path stays as it is. */
const char *path_join(arena_t *arena, const char *folder, const char *path) MUSTER_PREFIXED(path_join);

/* `path` as seen from any working directory. It need not exist. */
const char *path_absolute(arena_t *arena, const char *path) MUSTER_PREFIXED(path_absolute);

/* `path` as an absolute one with no symbolic link, "." or "..". NULL if it does not exist. */
const char *path_real(arena_t *arena, const char *path) MUSTER_PREFIXED(path_real);

/* The folder that holds the bin, libexec and share of this program, which is `muster` or one of its helpers. */
const char *path_of_install(arena_t *arena) MUSTER_PREFIXED(path_of_install);

/* The last part of `path` without its extension. */
const char *path_stem(arena_t *arena, const char *path) MUSTER_PREFIXED(path_stem);
