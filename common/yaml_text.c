#include "common/yaml_text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

const char *yaml_paste_error(bytes_t text, size_t line_index)
{
    size_t line = 0;
    for (size_t at = 0; at < text.size && line <= line_index; at++) {
        bytes_t rest = {text.data + at, text.size - at};
        if (rest.size >= 3 && memcmp(rest.data, ":\xc2\xa0", 3) == 0) {
            return "a no-break space follows a colon, here or further up; type a plain space";
        }
        if (line == line_index && rest.size >= 3 && memcmp(rest.data, "```", 3) == 0) {
            return "remove the Markdown fence, ```";
        }
        line += text.data[at] == '\n';
    }
    return NULL;
}

size_t yaml_expand_indents(bytes_t text, size_t width, buffer_t *out)
{
    buffer_clear(out);
    size_t first = 0;
    size_t line = 1;
    size_t column = 0;
    bool indenting = true;
    for (size_t at = 0; at < text.size; at++) {
        char c = text.data[at];
        size_t size = indenting && c == '\t' ? width - column % width : 1;
        first = !first && indenting && c == '\t' ? line : first;
        buffer_append(out, indenting && c == '\t' ? "        " : &c, size);
        column = c == '\n' ? 0 : column + size;
        line += c == '\n';
        indenting = c == '\n' || (indenting && (c == ' ' || c == '\t' || c == '-'));
    }
    return first;
}

enum { HALF_SIZE = 5 };

/* The surrogate that an escape such as "ud83d" names, or 0. */
static uint16_t read_half(const char *text, size_t size)
{
    char digits[HALF_SIZE] = "";
    if (size >= HALF_SIZE && text[0] == 'u') {
        memcpy(digits, text + 1, HALF_SIZE - 1);
    }
    uint16_t code = (uint16_t)strtoul(digits, NULL, 16);
    return code >= 0xD800 && code <= 0xDFFF ? code : 0;
}

/* A `\0` of the text's own gets a second 0, so that every one can be taken out again. */
void yaml_hide_surrogates(bytes_t text, buffer_t *out)
{
    size_t copied = 0;
    for (size_t at = 1; at < text.size; at++) {
        if (text.data[at - 1] != '\\') {
            continue;
        }
        if (text.data[at] == '0' || read_half(text.data + at, text.size - at)) {
            buffer_append(out, text.data + copied, at - copied);
            buffer_add(out, "0");
            copied = at;
        }
        at++; /* what is escaped starts no escape */
    }
    buffer_append(out, text.data + copied, text.size - copied);
}

static size_t drop_zeros(char *scalar, size_t size)
{
    size_t kept = 0;
    bool is_escaped = false;
    for (size_t at = 0; at < size; at++) {
        char c = scalar[at];
        if (!is_escaped || c != '0') {
            scalar[kept++] = c;
        }
        is_escaped = !is_escaped && c == '\\';
    }
    return kept;
}

static size_t join_halves(char *scalar, size_t size)
{
    enum { HIDDEN_SIZE = 1 + HALF_SIZE, PAIR_SIZE = 2 * HIDDEN_SIZE };
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        const char *next = scalar + at;
        ucs4_t code = 0;
        if (size - at >= PAIR_SIZE && !next[0] && !next[HIDDEN_SIZE] &&
            u16_mbtoucr(&code,
                        (uint16_t[]){read_half(next + 1, HALF_SIZE), read_half(next + HIDDEN_SIZE + 1, HALF_SIZE)},
                        2) == 2) {
            kept += (size_t)u8_uctomb((uint8_t *)scalar + kept, code, PAIR_SIZE);
            at += PAIR_SIZE;
        } else {
            scalar[kept++] = scalar[at++];
        }
    }
    return kept;
}

size_t yaml_restore_surrogates(char *scalar, size_t size, bool is_double_quoted)
{
    return is_double_quoted ? join_halves(scalar, size) : drop_zeros(scalar, size);
}
