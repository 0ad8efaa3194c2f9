#include "launch/study/shell.h"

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

void shell_add_words(buffer_t *out, const char *const *words)
{
    for (; *words; words++) {
        const char *quote = is_plain(*words) ? "" : "'";
        buffer_format(out, " %s", quote);
        for (const char *c = *words; *c; c++) {
            buffer_format(out, *c == '\'' ? "'\\%c'" : "%c", *c);
        }
        buffer_add(out, quote);
    }
}
