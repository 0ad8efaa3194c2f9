/* Apart from file.c, since the linker can put the fuzzers' file_read() only into calls between files. */
#include "common/file.h"

bytes_t file_load(arena_t *arena, const char *path, size_t limit, problem_t *problem)
{
    buffer_t saved = {0};
    bytes_t content = {0};
    if (file_read(path, limit, &saved, problem)) {
        content = (bytes_t){arena_copy(arena, buffer_text(&saved), saved.size), saved.size};
    }
    buffer_release(&saved);
    return content;
}
