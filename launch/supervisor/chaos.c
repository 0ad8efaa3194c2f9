#include "launch/supervisor/chaos.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

void chaos_schedule(chaos_t *self, double now)
{
    self->due_at = self->rate > 0 ? now - log(1 - random_unit(&self->random)) / self->rate : HUGE_VAL;
}

/* The twins of --verify and the viewer have a word after a dot, and a process that hosts agents a number. */
static bool is_target(const char *process)
{
    const char *dot = strrchr(process, '.');
    return !dot || isdigit((unsigned char)dot[1]);
}

void chaos_kill_if_due(chaos_t *self, children_t *children, double now)
{
    if (now < self->due_at) {
        return;
    }
    chaos_schedule(self, now);
    size_t first = random_below(&self->random, children->count);
    for (size_t i = 0; i < children->count; i++) {
        const child_t *child = children->all[(first + i) % children->count];
        if (child->running && !child->stopped && is_target(child->process)) {
            kill(child->pid, SIGKILL);
            waitid(P_PID, (id_t)child->pid, &(siginfo_t){0}, WEXITED | WNOWAIT); /* so that none is killed twice */
            self->kills++;
            return;
        }
    }
}
