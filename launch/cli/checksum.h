/* Tells whether a file is still as Muster wrote it, for a format such as CSV that has no room for a signature. The
 * checksum is a small hidden file beside it. Keeping the checksum open also locks the file. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>

typedef struct checksum checksum_t;

/* NULL, with the cause, if another process has it open or it cannot be written. */
checksum_t *checksum_open(const char *path, problem_t *problem);

/* Whether its file is absent, empty or as Muster wrote it. If not, the problem says that it is not `kind`. */
bool checksum_allows_replacing(checksum_t *self, const char *kind, problem_t *problem);

/* For a new content that comes in pieces: takes each but the last, for which checksum_expect() is called without
 * `replaces`. */
void checksum_add(checksum_t *self, bytes_t piece);

/* Call it before `content` is appended to the file, or replaces it. The checksum then matches the file both with and
 * without that change, so a crash may come at any point. False, with errno, on failure. */
bool checksum_expect(checksum_t *self, bytes_t content, bool replaces);

void checksum_close(checksum_t **self);
