/* The files that a run's processes are made of: those that its commands name, and those that they load. */
#pragma once

#include "concepts/link.h"

#include <muster/problem.h>

typedef struct {
    const char *path; /* absolute; it need not exist */
    bool is_code;     /* otherwise a command merely names it */
} loaded_file_t;

/* In the order of their paths, each once. */
typedef struct {
    loaded_file_t *items;
    size_t count;
} loaded_t;

/* What is known before a run: the environment, each agent's program, and whatever its words may name. */
loaded_t loaded_before_run(arena_t *arena, const link_prepared_t *prepared);

loaded_t loaded_clone(arena_t *arena, loaded_t self);

/* Makes an empty log, and returns the variables under which processes fill it, with room for one more. */
const char **loaded_begin(arena_t *arena, const char *log, problem_t *problem);

/* Adds the files of the log to `self`. `absent` gets those that were looked for in vain. */
bool loaded_finish(arena_t *arena, const char *log, loaded_t *self, loaded_t *absent, problem_t *problem);
