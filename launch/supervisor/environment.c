/* Starts the environment's process, replaces it when it dies or stays suspended, and halts it. */
#include "launch/cli/programs.h"
#include "launch/supervisor/supervisor_parts.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_CRASHES = 3, MAX_OUTSIDE_KILLS = 1000 };
static const double suspended_seconds = 5; /* that the environment may stay stopped while this process runs */

void supervisor_start_environment(supervisor_t *self)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        problem_write(self->problem, "cannot start the environment: %s", strerror(errno));
        supervisor_fail(self);
        return;
    }
    link_release(&self->link);
    self->link = (link_t){.descriptor = ends[0]};
    arena_t arena = {0};
    char *words[] = {(char *)programs_environment(&arena),
                     self->supervision->prepared->is_model ? "serve-model" : "serve", NULL};
    self->environment = children_start(&self->children, ENVIRONMENT_NAME, (spawn_t){.words = words, .link = ends[1]},
                                       false, self->problem);
    close(ends[1]);
    self->is_recovering = self->setup.epoch++ > 0;
    link_setup_t setup = self->setup;
    setup.faults.items = self->faults.items;
    setup.faults.count = self->faults.count;
    setup.children.items = ARENA_NEW(&arena, link_child_t, self->children.count);
    for (size_t i = 0; i < self->children.count; i++) {
        setup.children.items[setup.children.count++] = child_report(self->children.all[i]);
    }
    link_send(&self->link, link_setup_content(&setup));
    if (self->halt_by < HUGE_VAL) {
        link_send(&self->link, link_halt_content(&(link_halt_t){0}));
    }
    if (!self->environment) {
        supervisor_fail(self);
    }
    arena_release(&arena);
}

void supervisor_replace_environment(supervisor_t *self)
{
    const child_t *child = self->environment;
    int number = child->signal;
    bool from_outside = link_signal_is_from_outside(number);
    bool gives_up = from_outside ? ++self->outside_kills >= MAX_OUTSIDE_KILLS : ++self->crashes >= MAX_CRASHES;
    if (!supervisor_can_start(self, "the environment")) {
        return;
    }
    problem_t text;
    problem_write(&text, "the environment %s (%s %d)%s", from_outside ? "was killed" : "failed",
                  number ? "signal" : "status", number ? number : child->status,
                  gives_up ? "" : "; restarting it from its checkpoint");
    supervisor_tell(self, text.text, from_outside ? NULL : ENVIRONMENT_NAME);
    if (gives_up) {
        problem_write(self->problem, "the environment keeps failing without getting further");
        supervisor_fail(self);
    } else {
        self->unplanned_restarts++;
        self->setup.has_crashed = !from_outside;
        supervisor_start_environment(self);
    }
}

/* The environment cannot stop in the middle of a tick of loaded agents, and a crowd's takes seconds. */
static double halt_seconds(const supervisor_t *self)
{
    enum { LEAST = 5, AGENTS_A_SECOND = 25000 };
    return LEAST +
           floor(fmax((double)self->growth.population, (double)self->supervision->prepared->agents) / AGENTS_A_SECOND);
}

void supervisor_check_environment(supervisor_t *self, double now, double polled_at, bool should_halt)
{
    child_t *environment = self->environment;
    if (now - polled_at > 2 * SUPERVISOR_POLL_S) { /* this process may have been suspended too */
        self->halt_by += now - polled_at;
        environment->paused_at = environment->paused_at > 0 ? now : 0;
    }
    if (should_halt && self->halt_by == HUGE_VAL) {
        self->halt_by = now + halt_seconds(self);
        self->chaos.due_at = HUGE_VAL;
        link_send(&self->link, link_halt_content(&(link_halt_t){0}));
    }
    if (now > self->halt_by) {
        problem_write(self->problem, "the environment did not stop within %g s", halt_seconds(self));
        supervisor_fail(self);
    }
    double timeout = self->setup.has_deadline_s ? fmin(self->setup.deadline_s, suspended_seconds) : suspended_seconds;
    if (environment->running && environment->paused_at > 0 && now - environment->paused_at > timeout) {
        supervisor_tell(self, "the environment is suspended; replacing it", NULL);
        environment->paused_at = 0;
        children_stop(&self->children, ENVIRONMENT_NAME);
    }
}
