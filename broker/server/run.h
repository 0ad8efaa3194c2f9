/* The state of the run. The first environment starts in JOINING, and one that follows a crash in RECOVERING.
 *
 *   event       from                  to
 *   recover     JOINING               RECOVERING, if it starts with a journal to go through
 *   begin       JOINING               RUNNING
 *   caught_up   RECOVERING            RUNNING, or JOINING if the run had not begun
 *               RECOVERING_TO_STOP    STOPPING
 *   stop        JOINING, RUNNING      STOPPING
 *               RECOVERING            RECOVERING_TO_STOP
 *   end         any but FAILED        ENDED
 *   fail        any                   FAILED */
#pragma once

#include <muster/problem.h>

#include <stdint.h>

typedef enum {
    RUN_JOINING, /* waits for every agent's first hello */
    RUN_RUNNING,
    RUN_RECOVERING,         /* repeats what an earlier environment did after its checkpoint */
    RUN_RECOVERING_TO_STOP, /* the same, and then it will stop */
    RUN_STOPPING,           /* finishes the tick under way */
    RUN_ENDED,
    RUN_FAILED,
} run_state_t;

enum { RUN_NO_PAUSE = -1 };

typedef struct {
    run_state_t state;
    bool *has_begun;  /* whether JOINING is past. It lies in the mark, so that it survives a crash. */
    int64_t pause_at; /* the run goes no further than this tick */
    double speed;     /* times the scenario's rate; 0 is as fast as possible */
    problem_t failure;
} run_t;

void run_recover(run_t *self);
void run_begin(run_t *self);
void run_caught_up(run_t *self);
void run_stop(run_t *self);
void run_end(run_t *self);
void run_fail(run_t *self, const char *format, ...) __attribute__((format(printf, 2, 3))); /* keeps the first cause */

static inline bool run_is_recovering(const run_t *self)
{
    return self->state == RUN_RECOVERING || self->state == RUN_RECOVERING_TO_STOP;
}

static inline bool run_is_stopping(const run_t *self)
{
    return self->state == RUN_STOPPING || self->state == RUN_RECOVERING_TO_STOP;
}

static inline bool run_is_paused(const run_t *self, int64_t tick)
{
    return self->pause_at != RUN_NO_PAUSE && tick >= self->pause_at;
}
