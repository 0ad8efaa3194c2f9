#include "experiments/batch/request.h"

#include "common/file.h"
#include "common/parallel.h"
#include "common/yaml.h"
#include "experiments/batch/pool.h"
#include "experiments/batch/run_flags.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool request_read_flags(request_t *self, call_t *call)
{
    const char *kind = call->command->name;
    const char *out = call_text(call, "out");
    if (call_has(call, "slurm") && call_has(call, "check")) {
        return problem_set(call->problem, "give only one of --slurm and --check");
    }
    if (call->rest[0] && !call_has(call, "slurm")) {
        return problem_set(call->problem, "the words after -- are for sbatch, and go with --slurm");
    }
    if ((!out || !out[0]) && !call_has(call, "check")) {
        return problem_set(call->problem, "%s needs --out DIR, the folder for its results", kind);
    }
    int64_t jobs = (int64_t)parallel_processors(POOL_MAX_JOBS);
    if (!run_flags_check(call) || !call_int(call, "jobs", 1, POOL_MAX_JOBS, &jobs)) {
        return false;
    }
    *self = (request_t){.origin = path_absolute(call->arena, "."),
                        .out = {kind, out ? path_absolute(call->arena, out) : NULL, out},
                        .jobs = (size_t)jobs};
    return true;
}

bool request_read_file(request_t *self, call_t *call, const char *path)
{
    self->saved = file_load(call->arena, path, YAML_MAX_BYTES, call->problem);
    return self->saved.data != NULL;
}

bool request_enter_folder_of(call_t *call, const char *path)
{
    const char *folder = path_folder(call->arena, path);
    return chdir(folder) == 0 || problem_set(call->problem, "cannot enter %s: %s", folder, strerror(errno));
}
