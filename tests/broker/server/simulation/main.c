/* fault-simulation SEED           runs one schedule, and prints all that happens in it
 * fault-simulation FIRST LAST     runs those of a range of seeds, and counts their disturbances */
#include "schedule.h"

#include <inttypes.h>
#include <muster/text.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FAILURES_SHOWN = 10,
    REPEAT_EVERY = 50,     /* such a seed is run twice, to check that it is one schedule */
    ENOUGH_SEEDS = 300,    /* for every kind of disturbance to occur */
    PATIENCE_SECONDS = 60, /* for one schedule, in case the server loops */
};

/* It is shared with the process that runs the schedules, so that a crash of that process has a seed too. */
typedef struct {
    const char *program;
    int64_t seed;
    int64_t last_seed;
    int64_t failures;
    tally_t tally;
} progress_t;

static void report_failure(progress_t *self, const char *cause)
{
    if (self->failures++ < FAILURES_SHOWN) {
        printf("seed %" PRId64 " failed: %s\n  to see it again: %s %" PRId64 "\n", self->seed, cause, self->program,
               self->seed);
        fflush(stdout);
    }
}

static void run_seeds(progress_t *self)
{
    stderr = fopen("/dev/null", "w"); /* for the server's log of refused frames; the descriptor stays as it is */
    for (; self->seed <= self->last_seed; self->seed++) {
        alarm(PATIENCE_SECONDS);
        schedule_result_t result = schedule_run(self->seed, false, &self->tally);
        if (!result.has_passed) {
            report_failure(self, result.failure.text);
        } else if (self->seed % REPEAT_EVERY == 0 &&
                   schedule_run(self->seed, false, &(tally_t){{0}}).draws != result.draws) {
            report_failure(self, "it gave another schedule the second time");
        }
    }
}

static void run_seeds_in_child(progress_t *self)
{
    pid_t child = fork();
    if (child == 0) {
        run_seeds(self);
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        report_failure(self, self->seed <= self->last_seed ? "the process died" : "the process failed as it ended");
        self->seed++;
    }
}

/* Returns how many kinds never occurred. */
static int print_tally(const tally_t *tally)
{
#define TALLY_TEXT(name, text) text,
    static const char *const texts[] = {TALLIES(TALLY_TEXT)};
    int missing = 0;
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        printf("%9" PRId64 "  %s\n", tally->of[i], texts[i]);
        missing += tally->of[i] == 0;
    }
    return missing;
}

static bool run_range(const char *program, int64_t first, int64_t last)
{
    progress_t *self = mmap(NULL, sizeof *self, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self == MAP_FAILED) {
        perror(program);
        return false;
    }
    *self = (progress_t){program, first, last};
    while (self->seed <= last) {
        run_seeds_in_child(self);
    }
    int64_t count = last - first + 1;
    bool is_thorough = print_tally(&self->tally) == 0 || count < ENOUGH_SEEDS;
    printf("%" PRId64 " of %" PRId64 " schedules failed\n%s", self->failures, count,
           is_thorough ? "" : "a kind of disturbance never occurred\n");
    return self->failures == 0 && is_thorough;
}

static bool run_one(int64_t seed)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    schedule_result_t result = schedule_run(seed, true, &(tally_t){{0}});
    printf("seed %" PRId64 " %s%s\n", seed,
           result.has_passed ? "passed" : "failed: ", result.has_passed ? "" : result.failure.text);
    return result.has_passed;
}

int main(int argc, char **argv)
{
    int64_t first = 0;
    int64_t last = 0;
    if (argc < 2 || argc > 3 || !text_to_int(argv[1], &first) || !text_to_int(argv[argc - 1], &last) || last < first) {
        fprintf(stderr, "usage: %s SEED, or %s FIRST LAST\n", argv[0], argv[0]);
        return 2;
    }
    return (argc == 2 ? run_one(first) : run_range(argv[0], first, last)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
