#include "common/yaml_text.h"

#include <string.h>

const char *yaml_paste_mishap(bytes_t text, size_t line_index)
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
