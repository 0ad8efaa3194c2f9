/* Decodes text files. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>

/* Replaces the content of `out` by a file's text as UTF-8 with "\n" line ends and no byte-order mark. Reads UTF-8,
 * UTF-16 and Windows-1252, with LF, CRLF or CR. A binary file is an error that names `file` and the line. */
bool text_decode(bytes_t saved, const char *file, buffer_t *out, problem_t *problem);
