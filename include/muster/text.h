/* Text as people save it and as terminals may show it. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/export.h>
#include <muster/problem.h>
#include <stdint.h>

/* True for valid UTF-8 without a zero byte. */
bool text_is_valid(bytes_t text) MUSTER_PREFIXED(text_is_valid);

/* Replaces the content of `out` by a file's text as UTF-8 with "\n" line ends and no byte-order mark. Reads UTF-8,
 * UTF-16 and Windows-1252, with LF, CRLF or CR. A binary file is an error that names `file` and the line. */
bool text_decode(bytes_t saved, const char *file, buffer_t *out, problem_t *problem) MUSTER_PREFIXED(text_decode);

/* Appends `text` with control characters, direction overrides and invalid bytes spelt as escapes. */
void text_add_printable(buffer_t *out, bytes_t text) MUSTER_PREFIXED(text_add_printable);

/* The greatest length up to `limit` that splits no character. */
size_t text_cut(bytes_t text, size_t limit) MUSTER_PREFIXED(text_cut);

/* A copy with its ASCII capitals made small. */
const char *text_lowercase(arena_t *arena, const char *text) MUSTER_PREFIXED(text_lowercase);

/* Whether a dotted path is `outer`, or a part of it, in any letter case. */
bool text_path_is_within(const char *path, const char *outer) MUSTER_PREFIXED(text_path_is_within);

/* Both read the whole of `text` as one decimal number. The real is finite. */
bool text_to_int(const char *text, int64_t *out) MUSTER_PREFIXED(text_to_int);
bool text_to_real(const char *text, double *out) MUSTER_PREFIXED(text_to_real);

/* Reads the whole of `text` as 0x and hexadecimal digits, with a sign or without. */
bool text_to_hexadecimal(const char *text, int64_t *out) MUSTER_PREFIXED(text_to_hexadecimal);

/* Appends the shortest decimal that reads back as `number`. */
void text_add_real(buffer_t *out, double number) MUSTER_PREFIXED(text_add_real);
