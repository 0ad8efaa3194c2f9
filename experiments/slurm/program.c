#include "experiments/slurm/slurm.h"

#include <stdio.h>
#include <string.h>

int slurm_main(const command_t *command, int argc, char **argv, int (*run)(call_t *call, bool is_task))
{
    arena_t arena = {0};
    problem_t problem = {""};
    call_t call = {.command = command, .arena = &arena, .problem = &problem};
    bool is_task = argc > 1 && strcmp(argv[1], SLURM_TASK_WORD) == 0;
    int status = call_parse(&call, argv + (argc > 0) + is_task) ? run(&call, is_task) : EXIT_BAD_INPUT;
    if (status != EXIT_DONE && problem.text[0]) {
        fprintf(stderr, "muster: %s\n", problem.text);
    }
    arena_release(&arena);
    return status;
}
