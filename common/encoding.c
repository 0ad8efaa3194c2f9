#include "common/encoding.h"

#include "common/text.h"

#include <iconv.h>

static bytes_t without_utf8_mark(bytes_t text)
{
    return text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? (bytes_t){text.data + 3, text.size - 3} : text;
}

/* UTF-16 shows by its byte-order mark, or by a zero beside each of the first two characters. A statistical detector
 * would be no use here: on a short file it takes "café" in UTF-8 for another encoding, and so changes a value. */
static const char *encoding_of(bytes_t saved)
{
    const char *b = saved.data;
    if ((saved.size >= 2 && memcmp(b, "\xFF\xFE", 2) == 0) || (saved.size >= 4 && b[0] && !b[1] && b[2] && !b[3])) {
        return "UTF-16LE";
    }
    if ((saved.size >= 2 && memcmp(b, "\xFE\xFF", 2) == 0) || (saved.size >= 4 && !b[0] && b[1] && !b[2] && b[3])) {
        return "UTF-16BE";
    }
    return text_is_valid(saved) ? "UTF-8" : "WINDOWS-1252";
}

/* Converts up to the first invalid byte, and says whether there was none. A byte becomes at most three. */
static bool convert(bytes_t saved, buffer_t *out)
{
    size_t room = 3 * saved.size + 1;
    char *end = buffer_extend(out, room);
    iconv_t converter = iconv_open("UTF-8", encoding_of(saved));
    if (converter != (iconv_t)-1) {
        iconv(converter, &(char *){(char *)saved.data}, &saved.size, &end, &room);
        iconv_close(converter);
    }
    out->size -= room;
    return saved.size == 0;
}

bool text_decode(bytes_t saved, const char *file, buffer_t *out, problem_t *problem)
{
    buffer_clear(out);
    bool is_whole = convert(without_utf8_mark(saved), out);
    const char *next = without_utf8_mark((bytes_t){buffer_text(out), out->size}).data;
    const char *end = out->data + out->size;
    size_t line = 1;
    for (out->size = 0; *next; next++) {
        next += next[0] == '\r' && next[1] == '\n';
        out->data[out->size] = (char)(*next == '\r' ? '\n' : *next);
        line += out->data[out->size++] == '\n';
    }
    return (is_whole && next == end) ||
           problem_set(problem, "%s:%zu: this is not text in UTF-8, UTF-16 or Windows-1252", file, line);
}
