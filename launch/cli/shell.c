#include "launch/cli/shell.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(const char *word)
{
    const char *c = word;
    while (isalnum((unsigned char)*c) || (*c && strchr("-_./=", *c))) {
        c++;
    }
    return c > word && !*c;
}

void shell_add_word(buffer_t *out, const char *word)
{
    const char *quote = is_plain(word) ? "" : "'";
    buffer_add(out, quote);
    for (const char *c = word; *c; c++) {
        buffer_format(out, *c == '\'' ? "'\\%c'" : "%c", *c);
    }
    buffer_add(out, quote);
}

void shell_add_words(buffer_t *out, const char *const *words)
{
    for (; *words; words++) {
        buffer_add(out, " ");
        shell_add_word(out, *words);
    }
}
