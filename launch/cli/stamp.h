/* Proof that a file is just as Muster wrote it, for a format that has no place for a mark of its own. The stamp is a
 * small hidden file beside it, with a hash of the content. Whoever has the stamp open has the file to itself. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>

typedef struct stamp stamp_t;

/* NULL, with the cause, if another process has it open or it cannot be written. */
stamp_t *stamp_open(const char *path, problem_t *problem);

bool stamp_matches(const stamp_t *self, bytes_t content);

/* Call it before `content` is appended to the file, or replaces it. The stamp then matches the file both with and
 * without that change, so a crash may come at any point. False, with errno, on failure. */
bool stamp_expect(stamp_t *self, bytes_t content, bool replaces);

void stamp_close(stamp_t **self);
