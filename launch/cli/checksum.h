/* Tells whether a file is still as Muster wrote it, for a format such as CSV that has no room for a signature. The
 * checksum is a small hidden file beside it. Keeping the checksum open also locks the file. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>

typedef struct checksum checksum_t;

/* NULL, with the cause, if another process has it open or it cannot be written. */
checksum_t *checksum_open(const char *path, problem_t *problem);

bool checksum_matches(const checksum_t *self, bytes_t content);

/* Call it before `content` is appended to the file, or replaces it. The checksum then matches the file both with and
 * without that change, so a crash may come at any point. False, with errno, on failure. */
bool checksum_expect(checksum_t *self, bytes_t content, bool replaces);

void checksum_close(checksum_t **self);
