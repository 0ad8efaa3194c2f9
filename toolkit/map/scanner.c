#include "toolkit/map/scanner.h"

#include "common/encoding.h"
#include "common/text.h"

#include <muster/alloc.h>
#include <muster/toolkit/map.h>
#include <string.h>

enum { LONGEST_QUOTE_BYTES = 40 };

bool scanner_open(scanner_t *self, bytes_t saved, const char *file, problem_t *problem)
{
    *self = (scanner_t){.file = file, .problem = problem};
    if (saved.size > MAP_MAX_BYTES) {
        return problem_set(problem, "%s: larger than the limit of %d MiB", file, MAP_MAX_BYTES >> 20);
    }
    bool ok = text_decode(saved, file, &self->text, problem);
    scanner_rewind(self);
    return ok;
}

void scanner_rewind(scanner_t *self)
{
    self->next = buffer_text(&self->text);
    self->line = 1;
    self->in_record = false;
}

void scanner_close(scanner_t *self)
{
    buffer_release(&self->text);
    buffer_release(&self->word);
    buffer_release(&self->quote);
}

/* The bytes in the blank that starts `text`, or 0. Were the invisible ones part of a word, they would turn a vertex
 * into an unknown record, and so shift every later index. */
static size_t blank_size(const char *text)
{
    static const char *const invisible[] = {
        "\xC2\xA0",     /* no-break space */
        "\xE2\x80\xAF", /* narrow no-break space */
        "\xE2\x80\x8B", /* zero-width space */
        "\xE3\x80\x80", /* ideographic space */
        "\xEF\xBB\xBF", /* byte-order mark, where two files were joined */
    };
    if ((unsigned char)*text < 0x80) {
        return *text == ' ' || *text == '\t' || *text == '\f' || *text == '\v' || *text == '\x1A';
    }
    for (size_t i = 0; i < COUNT_OF(invisible); i++) {
        if (strncmp(text, invisible[i], strlen(invisible[i])) == 0) {
            return strlen(invisible[i]);
        }
    }
    return 0;
}

static const char *after_blanks(const char *text)
{
    for (size_t size = blank_size(text); size > 0; size = blank_size(text)) {
        text += size;
    }
    return text;
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\0';
}

static bool continues_line(const char *text)
{
    return *text == '\\' && ends_line(*after_blanks(text + 1));
}

static void skip_to_word(scanner_t *self)
{
    self->next = after_blanks(self->next);
    while (continues_line(self->next)) {
        self->next = after_blanks(self->next + 1);
        if (*self->next == '\n') {
            self->next = after_blanks(self->next + 1);
            self->line++;
        }
    }
    if (*self->next == '#' && !self->keep_comments) {
        self->next += strcspn(self->next, "\n");
    }
}

/* Windows programs print a failed number as "1.#INF", which must not pass for a 1 and a comment. */
static bool ends_word(const scanner_t *self, const char *at)
{
    bool starts_comment = *at == '#' && !self->keep_comments && at[-1] != '.';
    return ends_line(*at) || starts_comment || blank_size(at) > 0 || continues_line(at);
}

const char *scanner_word(scanner_t *self)
{
    skip_to_word(self);
    if (ends_line(*self->next)) {
        return NULL;
    }
    const char *start = self->next++;
    while (!ends_word(self, self->next)) {
        self->next++;
    }
    buffer_assign(&self->word, (bytes_t){start, (size_t)(self->next - start)});
    return buffer_text(&self->word);
}

const char *scanner_record(scanner_t *self)
{
    while (self->in_record) {
        self->in_record = scanner_word(self) != NULL;
    }
    int last_line = self->line;
    const char *word = scanner_word(self);
    while (!word && *self->next == '\n') {
        self->next++;
        self->line++;
        word = scanner_word(self);
    }
    self->in_record = word != NULL;
    self->line = word ? self->line : last_line;
    return word;
}

const char *scanner_quote(scanner_t *self, const char *word)
{
    bytes_t whole = bytes_of_string(word);
    size_t shown = text_cut(whole, LONGEST_QUOTE_BYTES);
    buffer_assign(&self->quote, bytes_of_string("\""));
    text_add_printable(&self->quote, (bytes_t){word, shown});
    buffer_add(&self->quote, shown < whole.size ? "...\"" : "\"");
    return buffer_text(&self->quote);
}
