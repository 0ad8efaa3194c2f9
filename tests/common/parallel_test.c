#include "common/parallel.h"
#include "support/unit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* The linker sends these calls here. The clocks stand still, but for a join. */
int fake_clock_gettime(clockid_t clock, struct timespec *out) __asm__("__wrap_clock_gettime");
int slow_pthread_join(pthread_t thread, void **result) __asm__("__wrap_pthread_join");
int real_pthread_join(pthread_t thread, void **result) __asm__("__real_pthread_join");

enum { ITEMS = 1000, THREADS = 3, LOSSES_TO_BACK_OFF = 9 };

static long now_ms;
static long join_ms;   /* how long a join takes */
static long worker_ms; /* the processor time of each thread */
static int joins;

int fake_clock_gettime(clockid_t clock, struct timespec *out)
{
    long ms = clock == CLOCK_THREAD_CPUTIME_ID ? worker_ms : now_ms;
    *out = (struct timespec){ms / 1000, ms % 1000 * 1000000};
    return 0;
}

int slow_pthread_join(pthread_t thread, void **result)
{
    joins++;
    now_ms += join_ms;
    return real_pthread_join(thread, result);
}

static void visit(void *context, size_t thread, size_t first, size_t end)
{
    atomic_int *visits = context;
    for (size_t i = first; i < end && thread < THREADS; i++) {
        visits[i]++;
    }
}

/* Checks that a loop does each item once, and returns how many threads it had. */
static int threads_of_a_loop(parallel_backoff_t *backoff)
{
    atomic_int visits[ITEMS] = {0};
    joins = 0;
    parallel_for(backoff, THREADS, ITEMS, visit, visits);
    int once = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        once += visits[i] == 1;
    }
    ck_assert_int_eq(once, ITEMS);
    return joins + 1;
}

static void assert_loops_have_threads(parallel_backoff_t *backoff, int loops)
{
    for (int i = 0; i < loops; i++) {
        ck_assert_int_eq(threads_of_a_loop(backoff), THREADS);
    }
}

START_TEST(threads_that_do_the_work_they_are_awaited_for_are_used_again)
{
    parallel_backoff_t backoff = {0};
    join_ms = worker_ms = 30;
    assert_loops_have_threads(&backoff, 2 * LOSSES_TO_BACK_OFF);
}

START_TEST(after_repeated_waits_in_vain_the_caller_works_alone_for_twenty_times_as_long)
{
    parallel_backoff_t backoff = {0};
    join_ms = 10;
    worker_ms = 0;
    assert_loops_have_threads(&backoff, LOSSES_TO_BACK_OFF);
    now_ms += 399;
    ck_assert_int_eq(threads_of_a_loop(&backoff), 1);
    now_ms += 2;
    ck_assert_int_eq(threads_of_a_loop(&backoff), THREADS);
}

START_TEST(a_long_suspension_costs_the_threads_for_two_seconds)
{
    parallel_backoff_t backoff = {0};
    join_ms = 10000;
    worker_ms = 0;
    assert_loops_have_threads(&backoff, LOSSES_TO_BACK_OFF);
    now_ms += 2001;
    ck_assert_int_eq(threads_of_a_loop(&backoff), THREADS);
}

UNIT_TESTS(threads_that_do_the_work_they_are_awaited_for_are_used_again,
           after_repeated_waits_in_vain_the_caller_works_alone_for_twenty_times_as_long,
           a_long_suspension_costs_the_threads_for_two_seconds)
