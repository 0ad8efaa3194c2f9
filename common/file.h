/* Paths and folders. */
#pragma once

#include <muster/file.h>

/* file_read() into an arena, with a zero byte after the content. `data` is NULL on failure. */
bytes_t file_load(arena_t *arena, const char *path, size_t limit, problem_t *problem);

/* Whether `path` still names the file that `descriptor` has open. */
bool file_is_at(int descriptor, const char *path);

/* Syncs the folder that holds `path`, so that a new name outlasts the machine. On failure it sets errno. */
bool file_sync_name(const char *path);

/* file_replace() in steps, for a content that is written in pieces. A draft lies beside its file. */
typedef struct {
    const char *path, *draft;
    file_care_t care;
    int descriptor; /* to write the content to */
} file_draft_t;

bool file_draft_open(file_draft_t *self, arena_t *arena, const char *path, file_care_t care, problem_t *problem);

/* One of these ends a draft that has opened. The first puts it in its file's place. */
bool file_draft_commit(file_draft_t *self, problem_t *problem);
void file_draft_discard(file_draft_t *self);

/* Like `mkdir -p`, but ignores errors: the first write into the folder reports them. */
void folder_make(const char *path, unsigned mode);

/* The folder that holds `path`; "." when it names none. */
const char *path_folder(arena_t *arena, const char *path);

/* Resolves a relative `path` against `folder`. An absolute path is returned as it is. */
const char *path_join(arena_t *arena, const char *folder, const char *path);

/* Resolves `path` against the working directory. It need not exist. */
const char *path_absolute(arena_t *arena, const char *path);

/* `path` as an absolute one with no symbolic link, "." or "..". NULL if it does not exist. */
const char *path_real(arena_t *arena, const char *path);

/* The folder that holds Muster's bin, lib, libexec and share. */
const char *path_of_install(arena_t *arena);

/* As path_real() for the part of an absolute `path` that exists, followed by the rest as it is spelt. */
const char *path_real_so_far(arena_t *arena, const char *path);

/* What follows the last slash, or all of `path` if it has none. */
const char *path_name(const char *path);

/* The last part of `path` without its extension. */
const char *path_stem(arena_t *arena, const char *path);

/* The rest of `path` if it lies in `folder`, by their spelling alone; otherwise NULL. */
const char *path_within(const char *path, const char *folder);

/* Whether both paths lead to one file that exists. */
bool path_is_same_file(const char *first, const char *second);
