#include "launch/study/outcome.h"

#include "concepts/link.h"
#include "ontology/bind.h"
#include "ontology/json.h"

#include <string.h>
#include <sys/wait.h>

/* The summary of a run that worked, or the error of one that did not. */
static const char *last_line(arena_t *arena, const char *text)
{
    static const char prefix[] = "muster: ";
    size_t end = strlen(text);
    end -= end > 0 && text[end - 1] == '\n';
    const char *line_end = memrchr(text, '\n', end);
    const char *line = line_end ? line_end + 1 : text;
    line += strncmp(line, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    return arena_copy(arena, line, (size_t)(text + end - line));
}

static written_result_t failure(const char *why)
{
    return (written_result_t){.error = why};
}

written_result_t outcome_of(arena_t *arena, const trial_t *trial, int wait_status, const char *written)
{
    if (WIFSIGNALED(wait_status)) {
        return failure(arena_format(arena, "it was ended by signal %d", WTERMSIG(wait_status)));
    }
    const char *line = last_line(arena, written);
    value_t value;
    if (WEXITSTATUS(wait_status) != 0 || !json_read(arena, line, &value, &(problem_t){{0}})) {
        return failure(line[0] ? line : "it gave no summary");
    }
    const link_summary_t *summary = bind_value(arena, LINK_SUMMARY_TYPE, &value);
    if (summary->interrupted) {
        return failure("it was interrupted");
    }
    for (size_t i = 0; i < summary->agents_down.count; i++) {
        if (!trial_plans_down(trial, summary->agents_down.items[i], summary->ticks)) {
            return failure(arena_format(arena, "%s crashed for good", summary->agents_down.items[i]));
        }
    }
    return (written_result_t){.ticks = summary->ticks, .digest = summary->digest, .metrics = summary->metrics};
}
