/* Paths and folders. */
#pragma once

#include <muster/file.h>

/* Whether `path` still names the file that `descriptor` has open. */
bool file_is_at(int descriptor, const char *path);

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

/* The last part of `path` without its extension. */
const char *path_stem(arena_t *arena, const char *path);
