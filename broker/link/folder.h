/* The files in a deployment's private folder. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/problem.h>

#define FOLDER_AGENTS "agents.sock"
#define FOLDER_CONTROL "control.sock"
#define FOLDER_TAP "tap.sock"
#define FOLDER_CHECKPOINT "checkpoint"
#define FOLDER_JOURNAL "journal"
#define FOLDER_MARK "mark"
#define FOLDER_LOADED "loaded"

/* Under `run --checkpoint`, FOLDER_CHECKPOINT becomes a link to the user's file, and these two lie beside that. */
#define FOLDER_BESIDE_LOCK "lock"
#define FOLDER_BESIDE_DRAFT "draft"

/* The path of one of them: a hidden name that is plainly Muster's. */
const char *folder_beside(arena_t *arena, const char *file, const char *kind);

/* The ipc:// address of one of the sockets. A path too long for a socket's name is reached through a descriptor that
 * this process keeps open, so the address is good for as long as the caller lives. */
const char *folder_endpoint(arena_t *arena, const char *folder, const char *socket);

/* Replaces a file in the folder. `path` reaches the folder through a descriptor, so that a run whose folder was deleted
 * cannot write into that of a later run. An error shows `name`, the folder's usual path. */
bool folder_write(const char *path, const char *name, const char *file, bytes_t content, problem_t *problem);

/* Maps a file that starts as zeros, so that what is stored there outlasts the process. NULL on failure. */
void *folder_map(const char *path, size_t size, problem_t *problem);
