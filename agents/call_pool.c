#include "agents/call_pool.h"

#include "agents/outside.h"
#include "ontology/codec.h"
#include "ontology/outcome.h"
#include "ontology/unpack.h"

#include <errno.h>
#include <muster/alloc.h>
#include <muster/script.h>
#include <muster/secrets.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The eventfd by which a thread says that its call has ended. Threads may outlast the pool, so the last holder closes
 * it. */
typedef struct {
    atomic_int holders;
    int descriptor;
} wakeup_t;

typedef struct job {
    atomic_int holders; /* the pool, and the thread */
    atomic_bool has_ended;
    wakeup_t *wakeup;
    muster_script_t code;
    void *call; /* NULL if it could not be opened */
    wire_outcome_t outcome;
    arena_t arena;

    int64_t id; /* the rest is the pool's alone */
    const char *ticket;
    bool is_on_offer;
    buffer_t encoded;
    struct job *next;
} job_t;

struct call_pool {
    wakeup_t *wakeup;
    job_t *jobs;
    void (*wait)(void (*block)(void *), void *context); /* an interpreter's, once it has had a call */
};

static void drop_wakeup(wakeup_t *self)
{
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        if (self->descriptor >= 0) {
            close(self->descriptor);
        }
        free(self);
    }
}

static void drop_job(job_t *self)
{
    if (atomic_fetch_sub(&self->holders, 1) == 1) {
        if (self->call) {
            self->code.close_call(self->call);
        }
        drop_wakeup(self->wakeup);
        buffer_release(&self->encoded);
        arena_release(&self->arena);
        free(self);
    }
}

static void end_job(job_t *self)
{
    atomic_store(&self->has_ended, true);
    eventfd_write(self->wakeup->descriptor, 1);
}

static void *run_job(void *context)
{
    job_t *self = context;
    const char *type = NULL;
    const char *text = NULL;
    if (self->code.run_call(self->call, &self->arena, &self->outcome.value, &type, &text)) {
        self->outcome.has_value = true;
    } else {
        self->outcome = (wire_outcome_t){.type = type ? type : "", .text = text ? text : ""};
    }
    end_job(self);
    drop_job(self);
    return NULL;
}

static void fail_job(job_t *self, const char *cause)
{
    self->outcome = (wire_outcome_t){.type = "not-started", .text = arena_string(&self->arena, cause)};
    end_job(self);
}

static job_t *add_job(call_pool_t **self, const wire_call_t *call)
{
    if (!*self) {
        *self = alloc_zeroed(1, sizeof **self);
        (*self)->wakeup = alloc_zeroed(1, sizeof(wakeup_t));
        (*self)->wakeup->holders = 1;
        (*self)->wakeup->descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    }
    job_t *job = alloc_zeroed(1, sizeof *job);
    job->holders = 1;
    job->wakeup = (*self)->wakeup;
    job->wakeup->holders++;
    job->id = call->id;
    job->ticket = arena_string(&job->arena, call->ticket);
    job->is_on_offer = true;
    job->next = (*self)->jobs;
    return (*self)->jobs = job;
}

/* The thread blocks no signal, since a program that the call starts would inherit that. */
static int start_thread(job_t *job)
{
    pthread_t thread;
    job->holders++;
    int error = pthread_create(&thread, NULL, run_job, job);
    if (error) {
        job->holders--;
        return error;
    }
    return pthread_detach(thread);
}

static void *open_call(job_t *job, const muster_role_t *role, const instance_t *instance, const char *key,
                       bytes_t memory, problem_t *problem)
{
    if (role->script && !role->script->open_call) {
        problem_write(problem, "this role makes no outside calls");
        return NULL;
    }
    arena_t arena = {0};
    value_t decoded;
    void *call = NULL;
    job->code = role->script ? *role->script : outside_script;
    if (codec_decode(&arena, memory.size > 0 ? memory : bytes_of_string(UNPACK_EMPTY_MAP), &decoded, problem)) {
        call = job->code.open_call(role->script ? instance->cache : (void *)role, &decoded, key, problem);
    }
    arena_release(&arena);
    return call;
}

void call_pool_start(call_pool_t **self, const muster_role_t *role, const instance_t *instance, const wire_call_t *call,
                     bytes_t memory)
{
    job_t *job = add_job(self, call);
    problem_t problem = {""};
    job->call = open_call(job, role, instance, call->key, memory, &problem);
    (*self)->wait = job->code.wait ? job->code.wait : (*self)->wait;
    int error = !job->call ? 0 : job->wakeup->descriptor < 0 ? EMFILE : start_thread(job);
    if (error) {
        problem_write(&problem, "cannot start a thread for the call: %s", strerror(error));
    }
    if (error || !job->call) {
        fail_job(job, problem.text);
    }
}

void call_pool_refuse(call_pool_t **self, const wire_call_t *call, const char *cause)
{
    fail_job(add_job(self, call), cause);
}

static job_t **find(call_pool_t *self, const char *ticket)
{
    job_t **place = self ? &self->jobs : NULL;
    while (place && *place && strcmp((*place)->ticket, ticket) != 0) {
        place = &(*place)->next;
    }
    return place && *place ? place : NULL;
}

bool call_pool_repeat(call_pool_t *self, const wire_call_t *call)
{
    job_t **place = find(self, call->ticket);
    if (place) {
        (*place)->is_on_offer = true;
    }
    return place != NULL;
}

/* Secrets are looked up only now, since the call itself may have loaded one. */
static bytes_t encode(job_t *self)
{
    if (self->encoded.size == 0) {
        arena_t *arena = &self->arena;
        wire_outcome_t outcome = self->outcome;
        outcome.id = self->id;
        outcome.ticket = self->ticket;
        outcome.value = muster_hide_secrets(arena, &outcome.value);
        outcome.type = outcome.type ? muster_hide_secrets_in_text(arena, outcome.type) : NULL;
        outcome.text = outcome.text ? muster_hide_secrets_in_text(arena, outcome.text) : NULL;
        outcome_encode(&self->encoded, &outcome);
    }
    return buffer_bytes(&self->encoded);
}

bool call_pool_offer(call_pool_t *self, call_taker_t *take, void *context)
{
    for (job_t *job = self ? self->jobs : NULL; job; job = job->next) {
        if (job->is_on_offer && atomic_load(&job->has_ended)) {
            if (!take(context, job->id, encode(job))) {
                return false;
            }
            job->is_on_offer = false;
        }
    }
    return true;
}

bool call_pool_is_idle(const call_pool_t *self)
{
    return !self || self->wakeup->holders == 1;
}

void call_pool_settle(call_pool_t *self, const char *ticket)
{
    job_t **place = find(self, ticket);
    if (place) {
        job_t *job = *place;
        *place = job->next;
        drop_job(job);
    }
}

typedef struct {
    void (*block)(void *argument, int descriptor);
    void *argument;
    int descriptor;
} blocking_t;

static void run_block(void *context)
{
    const blocking_t *self = context;
    self->block(self->argument, self->descriptor);
}

/* The eventfd is reset after the wait and before the caller looks at the jobs, so no end goes unnoticed. */
void call_pool_wait(call_pool_t *self, void (*block)(void *argument, int descriptor), void *argument)
{
    if (call_pool_is_idle(self)) {
        block(argument, -1);
        return;
    }
    blocking_t blocking = {block, argument, self->wakeup->descriptor};
    if (self->wait) {
        self->wait(run_block, &blocking);
    } else {
        run_block(&blocking);
    }
    eventfd_read(self->wakeup->descriptor, &(eventfd_t){0});
}

static void poll_wakeup(void *timeout_ms, int descriptor)
{
    poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, *(const int *)timeout_ms);
}

void call_pool_await(call_pool_t *self, int timeout_ms)
{
    call_pool_wait(self, poll_wakeup, &timeout_ms);
}

void call_pool_destroy(call_pool_t **self)
{
    call_pool_t *pool = *self;
    if (!pool) {
        return;
    }
    for (job_t *job = pool->jobs, *next = NULL; job; job = next) {
        next = job->next;
        drop_job(job);
    }
    drop_wakeup(pool->wakeup);
    free(pool);
    *self = NULL;
}
