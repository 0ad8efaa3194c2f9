#include "experiments/batch/json_file.h"

#include "ontology/json.h"

#include <muster/bind.h>
#include <muster/file.h>

enum { MAX_FILE_BYTES = 64 << 20 };

const void *json_file_read(arena_t *arena, const char *path, const type_t *type, int newest, problem_t *problem)
{
    buffer_t saved = {0};
    value_t value = {0};
    bool read = file_read(path, MAX_FILE_BYTES, &saved, problem) &&
                (json_read(arena, buffer_text(&saved), &value, problem) || problem_prefix(problem, "%s: ", path));
    buffer_release(&saved);
    int64_t version = value_int_or(value_get(&value, "version"), 0);
    if (read && (version < 1 || version > newest)) {
        read = problem_set(problem, "%s: this Muster reads versions 1 to %d of that file", path, newest);
    }
    return read ? bind_checked(arena, type, &value, path, problem) : NULL;
}

bool json_file_write(const char *path, content_t content, problem_t *problem)
{
    arena_t arena = {0};
    value_t value = lift_content(&arena, content);
    buffer_t json = {0};
    json_write(&json, &value);
    buffer_add(&json, "\n");
    bool written = file_replace(path, buffer_bytes(&json), FILE_DURABLE, problem);
    buffer_release(&json);
    arena_release(&arena);
    return written;
}
