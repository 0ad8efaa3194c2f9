#include "launch/supervisor/supervisor.h"

#include "broker/link/folder.h"
#include "common/clock.h"
#include "launch/cli/present.h"
#include "launch/supervisor/logs.h"
#include "launch/supervisor/supervisor_parts.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

static const double grace_seconds = 1;
static const double viewer_grace_seconds = 6; /* it waits for a slow page to learn of the end */

static void replace_node(supervisor_t *self, const child_t *child)
{
    problem_t text;
    if (nodes_replace(&self->nodes, &self->children, child, self->was_ready, &text)) {
        supervisor_tell(self, text.text, NULL);
    } else {
        supervisor_tell(self, "", child->process);
        *self->problem = text;
        supervisor_fail(self);
    }
}

static void serve_children(supervisor_t *self)
{
    children_serve(&self->children);
    for (const child_t *child = NULL; !self->over && (child = children_next_exit(&self->children));) {
        bool is_node = nodes_own(&self->nodes, child);
        if (child != self->environment && !is_node) {
            supervisor_report_child(self, child);
            continue;
        }
        supervisor_serve_link(self); /* its last frame may report the end of the run */
        if (!self->over && is_node) {
            replace_node(self, child);
        } else if (!self->over) {
            supervisor_replace_environment(self);
        }
    }
}

static void check_timers(supervisor_t *self, double polled_at, bool abandoned)
{
    double now = clock_now();
    supervisor_check_environment(self, now, polled_at, self->children.interrupts > 0 || abandoned);
    if (now >= series_due_at(self->supervision->series) && !series_flush(self->supervision->series, self->problem)) {
        supervisor_fail(self);
    }
    supervisor_check_memory(self, now);
    budgets_check(&self->budgets, &self->children, self->is_recovering);
    chaos_kill_if_due(&self->chaos, &self->children, now);
}

static void watch(supervisor_t *self)
{
    while (!self->over) {
        struct pollfd items[] = {
            {self->children.descriptor, POLLIN, 0},
            {self->link.closed ? -1 : self->link.descriptor, self->link.outgoing.size ? POLLIN | POLLOUT : POLLIN, 0},
            {self->halt_by == HUGE_VAL ? self->ready_pipe : -1, 0, 0}, /* an error there means that nobody waits */
        };
        double now = clock_now();
        bool is_timing = self->halt_by < HUGE_VAL || self->environment->paused_at > 0;
        double moment = fmin(fmin(self->chaos.due_at, self->growth.due_at), series_due_at(self->supervision->series));
        moment = fmin(moment, budgets_due_at(&self->budgets));
        poll(items, 3, clock_ms_until(is_timing ? fmin(moment, now + SUPERVISOR_POLL_S) : moment));
        if (items[1].revents) {
            supervisor_serve_link(self);
        }
        if (items[0].revents && !self->over) {
            serve_children(self);
        }
        if (!self->over) {
            check_timers(self, now, items[2].revents != 0);
        }
    }
}

bool supervisor_run(arena_t *arena, const supervision_t *supervision, run_end_t *end, problem_t *problem)
{
    const deployment_t *deployment = &supervision->deployment;
    double began_at = clock_now();
    supervisor_t self = {
        .supervision = supervision,
        .arena = arena,
        .problem = problem,
        .setup = supervision->setup,
        .contact = {.endpoint = folder_endpoint(arena, deployment->folder, FOLDER_AGENTS)},
        .link = {.descriptor = -1},
        .display = {.name = deployment->name,
                    .first_tick = supervision->prepared->tick,
                    .last_tick = supervision->setup.has_ticks          ? supervision->setup.ticks
                                 : supervision->prepared->has_end_tick ? supervision->prepared->end_tick
                                                                       : -1,
                    .colour = present_has_colour(STDERR_FILENO)},
        .chaos = {supervision->chaos_rate, {random_key(supervision->prepared->seed, "chaos", 0, 0), 0}, HUGE_VAL, 0},
        .nodes = {&supervision->nodes, arena,
                  fmax(supervision->setup.turn_timeout_s, supervision->setup.join_timeout_s)},
        .ready_pipe = supervision->ready_pipe,
        .growth = {.due_at = HUGE_VAL},
        .halt_by = HUGE_VAL,
    };
    self.setup.folder = arena_format(arena, "/proc/%d/fd/%d", getpid(), deployment->descriptor);
    self.setup.folder_name = deployment->folder;
    if (!children_open(&self.children, deployment->logs, problem)) {
        return false;
    }
    if (supervision->viewer_url) {
        /* No agent's name has a dot. */
        self.over = self.failed = !children_start(&self.children, "viewer.server", supervision->viewer, true, problem);
        close(supervision->viewer.link);
    }
    if (!self.setup.verify) { /* a twin at other addresses shows up an agent that depends on them */
        fork_servers_open(&self.children.fork_servers);
    }
    if (!self.over) {
        supervisor_start_environment(&self);
    }
    watch(&self);
    display_clear(&self.display);
    if (self.summary) {
        self.summary->has_interrupted = self.summary->interrupted = self.halt_by < HUGE_VAL;
        self.summary->unplanned_restarts = self.unplanned_restarts;
        self.summary->wall_s = round((clock_now() - began_at) * 1000) / 1000;
        self.summary->restarts += self.children.restarts;
    }
    if (self.summary && self.setup.nodes > 0) {
        supervisor_keep_last_output(&self);
    }
    if (self.chaos.rate > 0) {
        supervisor_tell(&self, arena_format(arena, "chaos killed %" PRId64 " processes", self.chaos.kills), NULL);
    }
    if (self.failed) {
        logs_remark(deployment->logs, ENVIRONMENT_NAME, "the run failed: %s", problem->text);
    }
    link_release(&self.link);
    double grace = supervision->viewer_url ? viewer_grace_seconds : grace_seconds;
    children_close(&self.children, self.summary ? grace : 0);
    budgets_release(&self.budgets);
    faults_release(&self.faults);
    *end = (run_end_t){self.summary, self.was_ready};
    return !self.failed;
}
