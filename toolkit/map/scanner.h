/* Splits a saved file into records, one a line, and records into words. It skips blank lines and `#` comments, and
 * joins a line that ends in a backslash to the next. */
#pragma once

#include <muster/buffer.h>
#include <muster/problem.h>

typedef struct {
    buffer_t text;
    const char *next;
    const char *file;
    int line;           /* where the scanner stands; at the end of the file, the last line with a record */
    bool in_record;     /* words of the current record may be left */
    bool keep_comments; /* set it to read `#` as any other character */
    buffer_t word;
    buffer_t quote;
    problem_t *problem;
} scanner_t;

/* Refuses a file that is no text or exceeds MAP_MAX_BYTES. Close the scanner either way. */
bool scanner_open(scanner_t *self, bytes_t saved, const char *file, problem_t *problem);
void scanner_rewind(scanner_t *self);
void scanner_close(scanner_t *self);

/* Leaves the rest of this record, and returns the first word of the next one, or NULL at the end of the file. */
const char *scanner_record(scanner_t *self);

/* The record's next word, or NULL after its last. A word is never empty, and lasts until another is read. */
const char *scanner_word(scanner_t *self);

/* `word` in quotation marks, and shortened if long. It lasts until the next call. */
const char *scanner_quote(scanner_t *self, const char *word);

/* Sets the problem to "file:line: cause", and yields false. */
#define scanner_reject(self, ...) \
    (problem_write((self)->problem, __VA_ARGS__), \
     problem_prefix((self)->problem, "%s:%d: ", (self)->file, (self)->line))
