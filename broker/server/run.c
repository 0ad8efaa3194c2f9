#include "broker/server/run.h"

#include "common/problem.h"

void run_recover(run_t *self)
{
    self->state = self->state == RUN_JOINING ? RUN_RECOVERING : self->state;
}

void run_begin(run_t *self)
{
    *self->has_begun = true;
    self->state = self->state == RUN_JOINING ? RUN_RUNNING : self->state;
}

void run_caught_up(run_t *self)
{
    self->state = run_is_stopping(self) ? RUN_STOPPING : *self->has_begun ? RUN_RUNNING : RUN_JOINING;
}

void run_stop(run_t *self)
{
    if (self->state != RUN_ENDED && self->state != RUN_FAILED) {
        self->state = run_is_recovering(self) ? RUN_RECOVERING_TO_STOP : RUN_STOPPING;
    }
}

void run_end(run_t *self)
{
    self->state = self->state == RUN_FAILED ? RUN_FAILED : RUN_ENDED;
}

void run_fail(run_t *self, const char *format, ...)
{
    if (self->state == RUN_FAILED) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    problem_vwrite(&self->failure, format, arguments);
    va_end(arguments);
    self->state = RUN_FAILED;
}
