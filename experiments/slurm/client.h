/* Runs Slurm's commands for one job, which it knows by name. */
#pragma once

#include "launch/cli/command.h"

typedef struct {
    const char *name;
    const char *clusters; /* as for --clusters; NULL for the local one */
    const char *folder;   /* where the commands start */
    int interrupt;        /* ends a command when it becomes readable; -1 for none */
} slurm_client_t;

typedef struct {
    bool succeeded;
    const char *printed;
    const char *errors;
} slurm_answer_t;

/* `words` end with NULL. The user's variables that would change which jobs the command sees are left out. With
 * `shows_errors`, the user sees those as they come. */
slurm_answer_t slurm_ask(const slurm_client_t *self, arena_t *arena, const char *const *words, bool shows_errors);

/* Of `program`, with the words that pick the job and then `options`. */
slurm_answer_t slurm_ask_of_job(const slurm_client_t *self, arena_t *arena, const char *program,
                                const char *const *options);

/* Looks for the job in the queue. `printed` is its id, or empty if it has ended. */
slurm_answer_t slurm_find_job(const slurm_client_t *self, arena_t *arena);

/* How many tasks a new array should have at most: 0 where arrays are turned off. False if the controller is away. */
bool slurm_largest_array(const slurm_client_t *self, arena_t *arena, size_t *out);

/* Whether the command failed because the controller is away or full, which may pass. */
bool slurm_may_pass(slurm_answer_t answer);
