#include "experiments/tournament/usage.h"

#include "launch/cli/programs.h"

static const flag_t flags[] = {
    {"out", "DIR", "The folder for the results; the matches that it holds are not played again"},
    {"jobs", "N", "Play N matches at once (default: one for each core, or what Slurm allows)"},
    {"slurm", NULL, "Submit the matches as a job array; the words after -- go to sbatch"},
    {"check", NULL, "Validate the file and its entrants, and play nothing"},
    {"turn-timeout", "SECONDS", "As for `muster run`, for the agents that have no budget"},
    {"join-timeout", "SECONDS", "Likewise"},
    FLAG_JSON,
    {0},
};

static int hand_over(call_t *call)
{
    return programs_hand_over(call, programs_tournament(call->arena));
}

const command_t tournament_command = {
    .name = "tournament",
    .operands = "FILE [-- SBATCH_OPTION...]",
    .min_operands = 1,
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Play every entrant of a league against every other, each in a sandbox",
    .details = "FILE names a scenario, its two sides and the entrants. A shipped league goes by its bare name.\n"
               "The results are the standings, report.html, a trace for each match and logs for each entrant.",
    .example = "muster tournament league.yaml --out results",
    .flags = flags,
    .run = hand_over,
};
