#include "launch/supervisor/sandboxes.h"

#include "common/file.h"
#include "launch/cli/sandbox.h"

#include <string.h>

static const char **hide(const char **next, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *next++ = "--hide";
        *next++ = paths[i];
    }
    return next;
}

char **sandboxes_wrap(arena_t *arena, const supervision_t *supervision, const link_start_t *order, char **words)
{
    enum { OWN_WORDS = 9 };
    const link_prepared_t *prepared = supervision->prepared;
    size_t private_count = command_count_words(supervision->private_paths);
    size_t word_count = command_count_words((const char *const *)words);
    size_t hidden_count = private_count + prepared->sources.count + order->sandbox.hidden.count;
    const char **all = ARENA_NEW(arena, const char *, OWN_WORDS + 2 * hidden_count + word_count);
    const char **next = all;
    *next++ = sandbox_program(arena);
    *next++ = "--socket";
    *next++ = path_absolute(arena, arena_format(arena, "%s/%s.in", supervision->deployment.folder, order->process));
    if (order->command.count > 0) {
        *next++ = "--folder";
        *next++ = order->folder;
    }
    if (order->sandbox.model) {
        *next++ = "--show";
        *next++ = order->sandbox.model;
    }
    next = hide(next, supervision->private_paths, private_count);
    next = hide(next, prepared->sources.items, prepared->sources.count);
    next = hide(next, order->sandbox.hidden.items, order->sandbox.hidden.count);
    *next++ = "--";
    memcpy(next, words, word_count * sizeof *words);
    return (char **)all;
}
