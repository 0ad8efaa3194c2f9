/* Checking, cutting and parsing text. */
#pragma once

#include <muster/arena.h>
#include <muster/text.h>

/* True for valid UTF-8 without a zero byte. */
bool text_is_valid(bytes_t text);

/* The greatest length up to `limit` that splits no character. */
size_t text_cut(bytes_t text, size_t limit);

/* A copy with ASCII letters in lower case. */
const char *text_lowercase(arena_t *arena, const char *text);

/* strcmp() for qsort() and bsearch() over an array of strings. */
int text_compare_pointed(const void *a, const void *b);

/* Whether a dotted path equals `outer` or lies below it, ignoring letter case. */
bool text_path_is_within(const char *path, const char *outer);

/* Reads the whole of `text` as one finite decimal number. */
bool text_to_real(const char *text, double *out);

/* Reads the whole of `text` as 0x and hexadecimal digits, with a sign or without. */
bool text_to_hexadecimal(const char *text, int64_t *out);
