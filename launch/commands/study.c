#include "commands.h"
#include "experiments/study/usage.h"
#include "launch/cli/programs.h"

static int study(call_t *call)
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
    .flags = study_flags,
    .run = study,
};
