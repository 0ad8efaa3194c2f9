#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* Whether each of eight bytes is from 1 to 127. Taking 1 from a zero sets its top bit. */
static bool are_eight_ascii(const char *bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

/* Every string of every message passes here, and nearly all are ASCII, over which the library takes ten times as long.
 */
bool text_is_valid(bytes_t text)
{
    size_t at = 0;
    while (text.size - at >= 8 && are_eight_ascii(text.data + at)) {
        at += 8;
    }
    while (at < text.size && (signed char)text.data[at] > 0) {
        at++;
    }
    size_t rest = text.size - at;
    return rest == 0 || (!memchr(text.data + at, 0, rest) && !u8_check((const uint8_t *)text.data + at, rest));
}

static bool is_control(ucs4_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void text_add_printable(buffer_t *out, bytes_t text)
{
    for (size_t at = 0; at < text.size;) {
        ucs4_t code = 0;
        int length = u8_mbtoucr(&code, (const uint8_t *)text.data + at, text.size - at);
        if (length < 0) {
            buffer_format(out, "\\x%02x", (unsigned char)text.data[at]);
            length = 1;
        } else if (code == '\n' || code == '\t') {
            buffer_add(out, code == '\n' ? "\\n" : "\\t");
        } else if (is_control(code)) {
            buffer_format(out, "\\u%04x", code);
        } else {
            buffer_append(out, text.data + at, (size_t)length);
        }
        at += (size_t)length;
    }
}

size_t text_cut(bytes_t text, size_t limit)
{
    if (text.size <= limit) {
        return text.size;
    }
    while (limit > 0 && u8_mblen((const uint8_t *)text.data + limit, text.size - limit) < 0) {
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

int text_compare_pointed(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
