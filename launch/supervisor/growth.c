#include "launch/supervisor/growth.h"

#include "launch/supervisor/memory.h"

#include <inttypes.h>
#include <math.h>

static const double watch_seconds = 30; /* after the population has grown */
static const double period_seconds = 0.01;

void growth_note(growth_t *self, int64_t population, double now)
{
    self->population = population;
    self->grown_at = now;
    self->due_at = fmin(self->due_at, now + period_seconds);
}

bool growth_check(growth_t *self, double now, problem_t *problem)
{
    if (now < self->due_at) {
        return true;
    }
    self->due_at = now - self->grown_at < watch_seconds ? now + period_seconds : HUGE_VAL;
    memory_t memory = memory_measure("");
    self->memory_before = self->memory_before ? self->memory_before : memory.available;
    return !memory_is_short(memory, self->memory_before) ||
           problem_set(problem,
                       "births have brought the run to %" PRId64 " agents, and only %" PRId64 " of %" PRId64
                       " MiB of memory are left; let fewer be born, or run it where there is more",
                       self->population, memory.available >> 20, memory.total >> 20);
}
