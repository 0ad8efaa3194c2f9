/* The environment program; jobs.c says what it does. A model needs an interpreter, so for one this process becomes
 * Python, which loads the same jobs from environment.so and begins again. */
#include "broker/core/plan.h"
#include "common/alloc.h"
#include "common/install.h"

#include <errno.h>
#include <fcntl.h>

#include <muster/language.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int count;
    char **words;
    int output; /* the standard output as it was at first */
} invocation_t;

static const world_t *become_python(void *context, const char *path, problem_t *problem)
{
    (void)path;
    const invocation_t *invocation = context;
    arena_t arena = {0};
    size_t count = 0;
    const char **words = plan_python_command(&arena, (size_t)invocation->count, &count);
    memcpy(words + count, invocation->words + 1, (size_t)invocation->count * sizeof *words);
    for (const char *const *variable = install_python_variables(&arena); *variable; variable++) {
        putenv(alloc_string(*variable));
    }
    dup2(invocation->output, STDOUT_FILENO);
    execvp(words[0], (char **)words);
    problem_write(problem, "a model needs Python, and \"%s\" cannot be run: %s; name yours in MUSTER_PYTHON", words[0],
                  strerror(errno));
    arena_release(&arena);
    return NULL;
}

int main(int argc, char **argv)
{
    invocation_t invocation = {argc, argv, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 10)};
    if (argc > 1 && (strcmp(argv[1], "serve-model") == 0 || strcmp(argv[1], "model-ontology") == 0)) {
        problem_t problem;
        become_python(&invocation, NULL, &problem);
        fprintf(stderr, "muster: %s\n", problem.text);
        return 1;
    }
    return muster_environment_main(argc, argv, &(muster_language_t){&invocation, become_python});
}
