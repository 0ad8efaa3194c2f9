#include "experiments/study/usage.h"

#include <muster/alloc.h>

const flag_t study_flags[] = {
    {"out", "DIR", "The folder for the results; an unfinished study in it is resumed"},
    {"jobs", "N", "Do N runs at once (default: one for each core, or what Slurm allows)"},
    {"slurm", NULL, "Submit the runs as a job array; the words after -- go to sbatch"},
    {"check", NULL, "Validate every design point, and run nothing"},
    {"rerun", "N", "Do run N of runs.csv again, and compare its digest"},
    {"deadline", "SECONDS", "As for `muster run`"},
    {"turn-timeout", "SECONDS", "As for `muster run`"},
    {"join-timeout", "SECONDS", "As for `muster run`"},
    FLAG_JSON,
    {0},
};

const char *const study_time_flags[] = {"deadline", "turn-timeout", "join-timeout", NULL};

const char **study_time_words(const call_t *call)
{
    const char **words = ARENA_NEW(call->arena, const char *, COUNT_OF(study_time_flags));
    const char **next = words;
    for (const char *const *flag = study_time_flags; *flag; flag++) {
        if (call_has(call, *flag)) {
            *next++ = arena_format(call->arena, "--%s=%s", *flag, call_text(call, *flag));
        }
    }
    return words;
}
