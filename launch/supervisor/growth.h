/* Watches the machine's memory while births make a run grow. The supervisor does this, since the environment can do
 * nothing else during a loaded turn or the world's step. */
#pragma once

#include <muster/problem.h>
#include <stdint.h>

/* Set `due_at` to HUGE_VAL, and zero the rest. */
typedef struct {
    int64_t population; /* the largest that births have made */
    double grown_at;
    int64_t memory_before; /* what was available when the population first grew */
    double due_at;         /* HUGE_VAL while the memory is not watched */
} growth_t;

void growth_note(growth_t *self, int64_t population, double now);

/* False if the run must end, since too little memory is left. */
bool growth_check(growth_t *self, double now, problem_t *problem);
