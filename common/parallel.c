#include "common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { SLICES_FOR_A_THREAD = 16 }; /* so that a thread that starts late, or has slow items, takes fewer */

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
} worker_t;

static void *work(void *context)
{
    const worker_t *worker = context;
    loop_t *loop = worker->loop;
    for (size_t first = 0; (first = atomic_fetch_add(&loop->next, loop->slice)) < loop->count;) {
        loop->job(loop->context, worker->number, first,
                  loop->count - first < loop->slice ? loop->count : first + loop->slice);
    }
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

void parallel_for(size_t threads, size_t count, parallel_job_t *job, void *context)
{
    if (threads <= 1) {
        job(context, 0, 0, count);
        return;
    }
    loop_t loop = {job, context, count, count / (threads * SLICES_FOR_A_THREAD) + 1};
    worker_t workers[PARALLEL_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    keep_off_this_processor(&attributes);
    size_t started = 1;
    for (; started < threads && started < PARALLEL_MAX_THREADS; started++) {
        workers[started] = (worker_t){&loop, started};
        if (pthread_create(&workers[started].thread, &attributes, work, &workers[started]) != 0) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
    work(&(worker_t){&loop, 0});
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
    }
}

size_t parallel_processors(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return count < PARALLEL_MAX_THREADS ? (size_t)count : PARALLEL_MAX_THREADS;
}
