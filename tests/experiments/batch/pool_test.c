#include "experiments/batch/pool.h"
#include "support/unit.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int begin(void *context, attempt_t *attempt, problem_t *problem, spawn_t *out)
{
    static char *words[] = {"/bin/true", NULL};
    (void)context, (void)attempt, (void)problem;
    *out = (spawn_t){.words = words};
    return EXIT_DONE;
}

/* The signal comes after the pool has last looked for one. */
static int end_interrupted(void *context, attempt_t *attempt, int wait_status, problem_t *problem)
{
    (void)context, (void)wait_status, (void)problem;
    raise(SIGINT);
    attempt->error = "it was interrupted";
    return EXIT_DONE;
}

START_TEST(an_interrupt_that_cuts_the_last_run_short_fails_the_batch)
{
    char folder[] = "/tmp/muster-pool-XXXXXX";
    ck_assert(mkdtemp(folder) && setenv("MUSTER_RUN_DIR", folder, 1) == 0);
    arena_t arena = {0};
    problem_t problem = {""};
    batch_t batch = {"study", {(size_t[]){0}, 1}, 1, 1, "test", .own_size = 1, .begin = begin, .end = end_interrupted};
    int status = pool_run(&(call_t){.arena = &arena, .problem = &problem}, &batch);
    rmdir(folder);
    arena_release(&arena);
    ck_assert_int_eq(status, EXIT_FAILED);
    ck_assert_str_eq(problem.text, "interrupted; the same command resumes the study");
}
END_TEST

UNIT_TESTS(an_interrupt_that_cuts_the_last_run_short_fails_the_batch)
