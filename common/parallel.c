#include "common/parallel.h"

#include "common/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SLICES_FOR_A_THREAD = 16 }; /* so that a thread that starts late, or has slow items, takes fewer */
enum { LOSSES_IGNORED = 8 };       /* so that the first loops of a run have their threads, whatever the load */

static const double usual_loss_s = 0.001; /* more than it takes to start and join threads on an idle machine */
static const double backoff_factor = 20;  /* so that waiting for threads takes about a twentieth of the time */
static const double longest_backoff_s = 2;

typedef struct {
    parallel_job_t *job;
    void *context;
    size_t count;
    size_t slice;
    atomic_size_t next;
} loop_t;

typedef struct {
    loop_t *loop;
    size_t number;
    pthread_t thread;
    double processor_s; /* that it has used, once it has ended */
} worker_t;

static void take_slices(loop_t *loop, size_t thread)
{
    for (size_t first = 0; (first = atomic_fetch_add(&loop->next, loop->slice)) < loop->count;) {
        loop->job(loop->context, thread, first, loop->count - first < loop->slice ? loop->count : first + loop->slice);
    }
}

static void *work(void *context)
{
    worker_t *worker = context;
    take_slices(worker->loop, worker->number);
    worker->processor_s = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    return NULL;
}

/* After an idle spell, Linux may queue a new thread behind its creator, where it waits until the loop is done. */
static void keep_off_this_processor(pthread_attr_t *attributes)
{
    cpu_set_t others;
    int own = sched_getcpu();
    if (own >= 0 && own < CPU_SETSIZE && sched_getaffinity(0, sizeof others, &others) == 0 && CPU_COUNT(&others) > 1) {
        CPU_CLR((size_t)own, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
}

/* Fills `workers` from 1 on, and returns how many threads there are with the caller. */
static size_t start_workers(loop_t *loop, worker_t *workers, size_t threads)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    keep_off_this_processor(&attributes);
    size_t started = 1;
    for (; started < threads && started < PARALLEL_MAX_THREADS; started++) {
        workers[started] = (worker_t){loop, started};
        if (pthread_create(&workers[started].thread, &attributes, work, &workers[started]) != 0) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    return started;
}

/* Returns the seconds that the caller spent on starting and awaiting threads, less those of the work that they did. */
static double run_on_threads(loop_t *loop, size_t threads)
{
    worker_t workers[PARALLEL_MAX_THREADS];
    double began_at = clock_now();
    size_t started = start_workers(loop, workers, threads);
    double loss_s = clock_now() - began_at;
    take_slices(loop, 0);
    double finished_at = clock_now();
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        loss_s -= workers[i].processor_s;
    }
    return loss_s + (clock_now() - finished_at);
}

void parallel_for(parallel_backoff_t *backoff, size_t threads, size_t count, parallel_job_t *job, void *context)
{
    if (threads <= 1 || clock_now() < backoff->until) {
        job(context, 0, 0, count);
        return;
    }
    loop_t loop = {job, context, count, count / (threads * SLICES_FOR_A_THREAD) + 1};
    double loss_s = run_on_threads(&loop, threads);
    if (loss_s > usual_loss_s && ++backoff->losses > LOSSES_IGNORED) {
        backoff->until = clock_now() + fmin(backoff_factor * loss_s, longest_backoff_s);
    }
}

size_t parallel_processors(size_t most)
{
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (size_t)count > most ? most : (size_t)count;
}
