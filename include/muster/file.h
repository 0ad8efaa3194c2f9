/* Reading and writing whole files. */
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
    FILE_SCRATCH, /* survives a crash of the writer; only one process at a time may write the path */
    FILE_DURABLE, /* also survives a crash of the machine */
} file_care_t;

/* Afterwards `path` holds either its earlier content or all of the new one, whatever happens meanwhile. */
bool file_replace(const char *path, bytes_t content, file_care_t care, problem_t *problem)
    MUSTER_PREFIXED(file_replace);

/* Guards against overwriting an unrelated file. Returns the path to write to, with symbolic links resolved, if the file
 * is new, is empty or has `magic` at byte `offset`. Otherwise returns NULL, and the problem says that it is not
 * `kind`. */
const char *file_replaceable(arena_t *arena, const char *path, size_t offset, const char *magic, const char *kind,
                             problem_t *problem) MUSTER_PREFIXED(file_replaceable);
