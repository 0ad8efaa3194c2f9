#include "commands.h"
#include "common/file.h"

#include "launch/cli/present.h"
#include "launch/cli/programs.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Found out now, and not after minutes of training. */
static bool check_writable(call_t *call, const char *path)
{
    struct stat status;
    if (!path[0] || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return problem_set(call->problem, "cannot write \"%s\": it is not a regular file", path);
    }
    return access(path_join(call->arena, path_folder(call->arena, path), "."), W_OK | X_OK) == 0 ||
           problem_set(call->problem, "cannot write %s: %s", path, strerror(errno));
}

static const char *decimal(call_t *call, int64_t number)
{
    return arena_format(call->arena, "%" PRId64, number);
}

static int train(call_t *call)
{
    int64_t seed = 1, examples = 8000000, cases = 500;
    const char *judged = call_text(call, "judge");
    const char *out = call_has(call, "out") ? call_text(call, "out") : "g-bots.weights";
    if (judged && (call_has(call, "seed") || call_has(call, "examples") || call_has(call, "out"))) {
        return call_fail(call, EXIT_BAD_INPUT, "--judge trains nothing, so it takes no --seed, --examples or --out");
    }
    if (!call_int(call, "seed", INT64_MIN, INT64_MAX, &seed) ||
        !call_int(call, "examples", 1, 10000000000, &examples) || !call_int(call, "cases", 1, 50000, &cases) ||
        (!judged && !check_writable(call, out))) {
        return EXIT_BAD_INPUT;
    }
    const char *program = programs_train(call->arena);
    const char *format = call_has(call, "json") ? "json" : "table";
    if (judged) {
        execl(program, program, format, decimal(call, cases), judged, (char *)NULL);
    } else {
        execl(program, program, format, decimal(call, cases), out, decimal(call, seed), decimal(call, examples),
              present_is_terminal(STDERR_FILENO) ? "bar" : "quiet", (char *)NULL);
    }
    return call_fail(call, EXIT_FAILED, "cannot run %s: %s", program, strerror(errno));
}

const command_t train_command = {
    .name = "train",
    .operands = "",
    .summary = "Train the networks of G-Bots, and compare them with straight aim and the simulator",
    .details = "The examples come from the physics, on random planet layouts. The comparison uses 20 other layouts.\n"
               "The defaults make the shipped weights.",
    .example = "muster train --seed 2 --out mine.weights",
    .flags = (const flag_t[]){{"seed", "N", "The seed of the examples and the first weights (default 1)"},
                              {"examples", "N", "How many throws to learn from (default 8000000)"},
                              {"out", "FILE",
                               "Where to write the weights, replacing only earlier ones (default g-bots.weights)"},
                              {"judge", "FILE", "Train nothing, and compare these weights"},
                              {"cases", "N", "Targets and flights on each layout of the comparison (default 500)"},
                              FLAG_JSON,
                              {0}},
    .run = train,
};
