#include "broker/server/tracing.h"

void tracing_begin(tracing_t *self)
{
    if (!self->record_path || self->recorder || self->run->state == RUN_FAILED) {
        return;
    }
    problem_t problem;
    self->recorder = recorder_open(self->record_path, self->broker, self->place, &problem);
    if (!self->recorder) {
        run_fail(self->run, "%s", problem.text);
    }
}

void tracing_flush(tracing_t *self)
{
    problem_t problem;
    if (!recorder_flush(self->recorder, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
}

void tracing_check_replay(tracing_t *self, bool at_end)
{
    const char *verdict = replayer_verdict(self->replayer, at_end);
    if (verdict) {
        run_fail(self->run, "%s", verdict);
    }
}

void tracing_finish(tracing_t *self)
{
    problem_t problem;
    if (!recorder_finish(self->recorder, &problem)) {
        run_fail(self->run, "%s", problem.text);
    }
    tracing_check_replay(self, true);
    recorder_destroy(&self->recorder);
}
