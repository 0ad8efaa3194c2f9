#include "experiments/batch/run_output.h"

#include "ontology/json.h"

#include <muster/bind.h>
#include <string.h>
#include <sys/wait.h>

/* Takes the last line off the first `end` bytes of `text`. */
static const char *take_line(arena_t *arena, const char *text, size_t *end)
{
    size_t stop = *end - (*end > 0 && text[*end - 1] == '\n');
    const char *line_end = memrchr(text, '\n', stop);
    *end = line_end ? (size_t)(line_end + 1 - text) : 0;
    return arena_copy(arena, text + *end, stop - *end);
}

const char *run_output_last_line(arena_t *arena, const char *text)
{
    static const char prefix[] = "muster: ";
    const char *line = take_line(arena, text, &(size_t){strlen(text)});
    line += strncmp(line, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    return line[0] ? line : "it gave no summary";
}

/* The summary need not be the last line. */
const link_summary_t *run_output_summary(arena_t *arena, const char *text)
{
    for (size_t end = strlen(text); end > 0;) {
        const char *line = take_line(arena, text, &end);
        value_t value;
        if (line[0] == '{' && json_read(arena, line, &value, &(problem_t){{0}}) && value_get(&value, "digest")) {
            return bind_value(arena, LINK_SUMMARY_TYPE, &value);
        }
    }
    return NULL;
}

const char *run_output_error(arena_t *arena, const link_summary_t *summary, int wait_status, const char *written)
{
    if (WIFSIGNALED(wait_status)) {
        return arena_format(arena, "it was ended by signal %d", WTERMSIG(wait_status));
    }
    if (summary && summary->faults.count > 0) {
        return summary->faults.items[0].text;
    }
    if (!summary || WEXITSTATUS(wait_status) != 0) {
        return run_output_last_line(arena, written);
    }
    if (summary->interrupted) {
        return "it was interrupted";
    }
    return summary->unplanned_restarts > 0 ? "a process was replaced unplanned" : NULL;
}
