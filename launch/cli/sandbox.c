#include "launch/cli/sandbox.h"

#include "broker/link/folder.h"
#include "common/file.h"
#include "launch/cli/deployment.h"
#include "launch/cli/programs.h"
#include "launch/cli/traces.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

const char *sandbox_program(arena_t *arena)
{
    return path_join(arena, path_of_install(arena), "libexec/muster/sandbox");
}

bool sandbox_check(call_t *call)
{
    char *words[] = {(char *)sandbox_program(call->arena), "--", "/bin/true", NULL};
    buffer_t said = {0};
    bool works = programs_capture(call, words, &said) == EXIT_DONE;
    const char *cause = buffer_text(&said) + strspn(buffer_text(&said), "\n");
    if (!works && cause[0]) {
        problem_write(call->problem, "%.*s%s", (int)strcspn(cause, "\n"), cause,
                      strncmp(cause, "bwrap:", strlen("bwrap:")) == 0
                          ? " (it needs bubblewrap 0.8 or later, and a system that lets users make namespaces)"
                          : "");
    }
    buffer_release(&said);
    return works || problem_prefix(call->problem, "no sandbox can be made here: ");
}

const char *const *sandbox_private_paths(call_t *call)
{
    arena_t *arena = call->arena;
    const char *operand = call->operands[0] && trace_is_at(call->operands[0]) ? call->operands[0] : NULL;
    const char *checkpoint = call_text(call, "checkpoint");
    const char *given[] = {deployment_root_path(arena),
                           getenv(SANDBOX_RESULTS_VARIABLE),
                           operand,
                           call_text(call, "from"),
                           call_text(call, "record"),
                           call_text(call, "series"),
                           call_text(call, "key"),
                           checkpoint,
                           checkpoint ? folder_beside(arena, checkpoint, FOLDER_BESIDE_DRAFT) : NULL,
                           path_real(arena, "/proc/self/fd/1"),
                           path_real(arena, "/proc/self/fd/2")};
    const char **paths = ARENA_NEW(arena, const char *, COUNT_OF(given) + 1);
    for (size_t i = 0, count = 0; i < COUNT_OF(given); i++) {
        if (given[i]) {
            paths[count++] = path_absolute(arena, given[i]);
        }
    }
    return paths;
}
