#include "launch/cli/ending.h"

#include "broker/link/folder.h"
#include "common/file.h"
#include "launch/cli/present.h"
#include "launch/cli/shell.h"
#include "ontology/json.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILE_MAX_BYTES = 64 << 20 };

static const char summary_file[] = "summary.json";
static const char failure_file[] = "failure.txt";

void ending_write_summary(const deployment_t *self, const value_t *summary)
{
    buffer_t json = {0};
    json_write(&json, summary);
    buffer_add(&json, "\n");
    folder_write(self->held, self->folder, summary_file, buffer_bytes(&json), &(problem_t){{0}});
    buffer_release(&json);
}

void ending_write_failure(const deployment_t *self, const char *text)
{
    folder_write(self->held, self->folder, failure_file, bytes_of_string(text), &(problem_t){{0}});
}

/* Under `run --checkpoint`, the folder's checkpoint is a link to the user's. */
static const char *durable_file(const deployment_t *self, arena_t *arena, const char *file)
{
    const char *path = path_join(arena, self->folder, file);
    return readlink(path, &(char){0}, 1) > 0 ? path_real(arena, path) : NULL;
}

static const char *how_to_resume(const deployment_t *self, arena_t *arena, const char *file)
{
    buffer_t text = {0};
    buffer_add(&text, "to go on from its last checkpoint: muster run --from ");
    const char *durable = durable_file(self, arena, file);
    shell_add_word(&text, durable ? durable : path_join(arena, self->folder, file));
    const char *advice = arena_string(arena, buffer_text(&text));
    buffer_release(&text);
    return advice;
}

const char *ending_keep_checkpoint(const deployment_t *self, arena_t *arena)
{
    if (readlinkat(self->descriptor, FOLDER_CHECKPOINT, &(char){0}, 1) > 0) {
        return durable_file(self, arena, FOLDER_CHECKPOINT) ? how_to_resume(self, arena, FOLDER_CHECKPOINT) : NULL;
    }
    const char *file = NULL;
    for (int number = 1; !file || faccessat(self->descriptor, file, F_OK, 0) == 0; number++) {
        file = arena_format(arena, "kept-%d.snapshot", number);
    }
    bool kept = renameat(self->descriptor, FOLDER_CHECKPOINT, self->descriptor, file) == 0;
    return kept ? how_to_resume(self, arena, file) : NULL;
}

bool ending_is_resumed(const deployment_t *self, call_t *call)
{
    const char *durable = durable_file(self, call->arena, FOLDER_CHECKPOINT);
    const char *from = call_has(call, "from") ? path_real(call->arena, call_text(call, "from")) : NULL;
    return durable && from && strcmp(durable, from) == 0;
}

void ending_clear(const deployment_t *self)
{
    unlinkat(self->descriptor, summary_file, 0);
    unlinkat(self->descriptor, failure_file, 0);
}

static const char *read_text(const deployment_t *self, arena_t *arena, const char *file)
{
    return file_load(arena, path_join(arena, self->folder, file), FILE_MAX_BYTES, &(problem_t){{0}}).data;
}

bool ending_read_summary(const deployment_t *self, arena_t *arena, value_t *out)
{
    const char *text = read_text(self, arena, summary_file);
    return text && json_read(arena, text, out, &(problem_t){{0}});
}

const char *ending_read_failure(const deployment_t *self, arena_t *arena)
{
    if (access(path_join(arena, self->folder, FOLDER_CHECKPOINT), F_OK) == 0) {
        return arena_format(arena, "was cut short; %s", how_to_resume(self, arena, FOLDER_CHECKPOINT));
    }
    const char *text = read_text(self, arena, failure_file);
    return text ? arena_format(arena, "failed: %s", text) : NULL;
}

int ending_present(call_t *call, const value_t *summary)
{
    int status = present_result(call, summary, present_summary);
    const value_t *faults = value_get(summary, "faults");
    if (status != EXIT_DONE || !faults || faults->kind != VALUE_LIST || faults->count == 0) {
        return status;
    }
    return call_fail(call, EXIT_FAILED, "the result cannot be trusted: %s%s",
                     value_text_or(value_get(faults->items, "text"), ""),
                     faults->count > 1 ? arena_format(call->arena, " (and %u more)", faults->count - 1) : "");
}
