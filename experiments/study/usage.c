#include "experiments/study/usage.h"

#include "launch/cli/programs.h"

static const flag_t flags[] = {
    {"out", "DIR", "The folder for the results; an unfinished study in it is resumed"},
    {"jobs", "N", "Do N runs at once (default: one for each core, or what Slurm allows)"},
    {"slurm", NULL, "Submit the runs as a job array; the words after -- go to sbatch"},
    {"check", NULL, "Validate every design point, and run nothing"},
    {"rerun", "N", "Do run N of runs.csv again, and compare its digest"},
    RUN_FLAGS,
    FLAG_JSON,
    {0},
};

static int hand_over(call_t *call)
{
    return programs_hand_over(call, programs_study(call->arena));
}

const command_t study_command = {
    .name = "study",
    .operands = "FILE [-- SBATCH_OPTION...]",
    .min_operands = 1,
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Run a designed experiment on all cores, or on a Slurm cluster",
    .details = "FILE names a scenario, factors, a design and metrics. A shipped study goes by its bare name.\n"
               "The results are runs.csv and report.html.",
    .example = "muster study study.yaml --out results",
    .flags = flags,
    .run = hand_over,
};
