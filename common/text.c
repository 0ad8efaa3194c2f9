#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the character that starts `text`, or 0 if it is not valid UTF-8. */
static size_t read_character(const char *text, size_t size, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size) {
        return 0;
    }
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* Whether each of eight bytes is from 1 to 127. Taking 1 from a zero sets its top bit. */
static bool are_eight_plain(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

bool text_is_valid(bytes_t text)
{
    size_t at = 0;
    while (text.size - at >= 8 && are_eight_plain(text.data + at)) {
        at += 8;
    }
    while (at < text.size) {
        uint32_t code = (unsigned char)text.data[at];
        size_t length = code < 0x80 ? 1 : read_character(text.data + at, text.size - at, &code);
        if (length == 0 || code == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

static bool starts_with(bytes_t text, const char *mark)
{
    return text.size >= strlen(mark) && memcmp(text.data, mark, strlen(mark)) == 0;
}

/* NULL for UTF-8. Without a mark, UTF-16 shows as a zero beside each of the first two characters. */
static const char *guess_encoding(bytes_t saved)
{
    const char *b = saved.data;
    if (starts_with(saved, "\xFF\xFE") || (saved.size >= 4 && b[0] && !b[1] && b[2] && !b[3])) {
        return "UTF-16LE";
    }
    if (starts_with(saved, "\xFE\xFF") || (saved.size >= 4 && !b[0] && b[1] && !b[2] && b[3])) {
        return "UTF-16BE";
    }
    return text_is_valid(saved) ? NULL : "WINDOWS-1252";
}

/* Converts as far as it can, and says whether that was the end. */
static bool convert(bytes_t saved, const char *encoding, buffer_t *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) {
        return false;
    }
    char *next = (char *)saved.data;
    size_t left = saved.size;
    bool stuck = false;
    while (left > 0 && !stuck) {
        char chunk[4096];
        char *end = chunk;
        size_t room = sizeof chunk;
        stuck = iconv(converter, &next, &left, &end, &room) == (size_t)-1 && errno != E2BIG;
        buffer_append(out, chunk, sizeof chunk - room);
    }
    iconv_close(converter);
    return !stuck;
}

/* Rewrites line ends in place, up to the first zero byte. Returns false if there is one. */
static bool unify_line_ends(buffer_t *text, size_t *line)
{
    size_t kept = 0;
    size_t size = text->size;
    for (size_t at = 0; at < size; at++) {
        char c = text->data[at];
        if (c == '\0') {
            return false;
        }
        if (c == '\r' && at + 1 < size && text->data[at + 1] == '\n') {
            continue;
        }
        bool ends_line = c == '\r' || c == '\n';
        *line += ends_line;
        text->data[kept++] = (char)(ends_line ? '\n' : c);
    }
    text->size = kept;
    return true;
}

bool text_decode(bytes_t saved, const char *file, buffer_t *out, problem_t *problem)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (starts_with(saved, mark)) {
        saved = (bytes_t){saved.data + strlen(mark), saved.size - strlen(mark)};
    }
    buffer_clear(out);
    const char *encoding = guess_encoding(saved);
    bool whole = true;
    if (encoding) {
        whole = convert(saved, encoding, out);
    } else {
        buffer_assign(out, saved);
    }
    if (starts_with(buffer_bytes(out), mark)) {
        buffer_drop_front(out, strlen(mark));
    }
    size_t line = 1;
    if (!unify_line_ends(out, &line) || !whole) {
        return problem_set(problem, "%s:%zu: this is not text in UTF-8, UTF-16 or Windows-1252", file, line);
    }
    return true;
}

static bool steers_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void text_add_printable(buffer_t *out, bytes_t text)
{
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0;
        size_t length = read_character(text.data + at, text.size - at, &code);
        if (length == 0) {
            buffer_format(out, "\\x%02x", (unsigned char)text.data[at]);
            length = 1;
        } else if (code == '\n' || code == '\t') {
            buffer_add(out, code == '\n' ? "\\n" : "\\t");
        } else if (steers_terminal(code)) {
            buffer_format(out, "\\u%04x", code);
        } else {
            buffer_append(out, text.data + at, length);
        }
        at += length;
    }
}

size_t text_cut(bytes_t text, size_t limit)
{
    if (text.size <= limit) {
        return text.size;
    }
    while (limit > 0 && ((unsigned char)text.data[limit] & 0xC0) == 0x80) {
        limit--;
    }
    return limit;
}

const char *text_lowercase(arena_t *arena, const char *text)
{
    char *lower = arena_string(arena, text);
    for (char *c = lower; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return lower;
}

bool text_path_is_within(const char *path, const char *outer)
{
    size_t length = strlen(outer);
    return strncasecmp(path, outer, length) == 0 && (path[length] == '\0' || path[length] == '.');
}

bool text_to_int(const char *text, int64_t *out)
{
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0 && !isspace((unsigned char)text[0]);
}

bool text_to_hexadecimal(const char *text, int64_t *out)
{
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, 16);
    return strncasecmp(text + (text[0] == '-' || text[0] == '+'), "0x", 2) == 0 && *end == '\0' && errno == 0;
}

bool text_to_real(const char *text, double *out)
{
    char *end = NULL;
    *out = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out) && text[strspn(text, "0123456789+-.eE")] == '\0';
}

void text_add_real(buffer_t *out, double number)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number) {
            break;
        }
    }
    buffer_add(out, digits);
}
