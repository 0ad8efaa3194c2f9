#include "launch/study/usage.h"

const flag_t study_flags[] = {
    {"out", "DIR", "The folder for the results; an unfinished study in it is resumed"},
    {"jobs", "N", "Do N runs at once (default: one for each core, or what Slurm allows)"},
    {"slurm", NULL, "Submit the runs as a job array; the words after -- go to sbatch"},
    {"check", NULL, "Validate every design point, and run nothing"},
    {"rerun", "N", "Do run N of runs.csv again, and compare its digest"},
    {"deadline", "SECONDS", "As for `muster run`"},
    FLAG_JSON,
    {0},
};
