#include "launch/supervisor/supervisor.h"

#include "broker/core/faults.h"
#include "broker/link/folder.h"
#include "broker/link/link.h"
#include "common/clock.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/supervisor/budgets.h"
#include "launch/supervisor/chaos.h"
#include "launch/supervisor/display.h"
#include "launch/supervisor/growth.h"
#include "launch/supervisor/logs.h"
#include "launch/supervisor/nodes.h"
#include "launch/supervisor/sandboxes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <muster/bind.h>
#include <muster/file.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_CRASHES = 3, MAX_OUTSIDE_KILLS = 1000 };
static const double suspended_seconds = 5; /* that the environment may stay stopped while this process runs */
static const double poll_seconds = 0.25;
static const double grace_seconds = 1;
static const double last_output_seconds = 4;
static const double viewer_grace_seconds = 6; /* it waits for a slow page to learn of the end */

typedef struct {
    const supervision_t *supervision;
    arena_t *arena;
    problem_t *problem;
    link_setup_t setup;
    contact_t contact;
    children_t children;
    child_t *environment;
    link_t link;
    display_t display;
    chaos_t chaos;
    nodes_t nodes;
    budgets_t budgets;
    bool is_recovering;
    int ready_pipe;
    bool was_ready;
    int64_t tick; /* at the last readiness */
    int crashes;  /* of the environment, both since `tick` last grew */
    int outside_kills;
    int64_t unplanned_restarts;
    faults_t faults;
    growth_t growth;
    double halt_by;
    bool over;
    bool failed;
    link_summary_t *summary;
} supervisor_t;

static void fail(supervisor_t *self)
{
    self->over = self->failed = true;
}

static void tell(supervisor_t *self, const char *text, const char *process)
{
    const char *logs = self->supervision->deployment.logs;
    display_clear(&self->display);
    if (text[0]) {
        present_note("%s", text);
        logs_remark(logs, ENVIRONMENT_NAME, "%s", text);
    }
    child_t *child = process ? children_find(&self->children, process) : NULL;
    if (child) {
        children_collect_output(&self->children, child);
    }
    if (child || (process && self->setup.nodes > 0)) {
        logs_show_end(logs, process);
    }
}

static void check_memory(supervisor_t *self, double now)
{
    if (!growth_check(&self->growth, now, self->problem)) {
        fail(self);
    }
}

static bool can_start(supervisor_t *self, const char *process)
{
    const deployment_t *deployment = &self->supervision->deployment;
    if (deployment_is_deleted(deployment)) {
        problem_write(self->problem, "cannot start %s again: %s was deleted", process, deployment->folder);
        fail(self);
    }
    return !self->failed;
}

static void start_environment(supervisor_t *self)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        problem_write(self->problem, "cannot start the environment: %s", strerror(errno));
        fail(self);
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
        fail(self);
    }
    arena_release(&arena);
}

static void report(supervisor_t *self, const child_t *child)
{
    arena_t arena = {0};
    link_child_t state = child_report(child);
    budgets_explain(&self->children, child, &arena, &state);
    link_send(&self->link, link_child_content(&state));
    arena_release(&arena);
}

static void start_agent(supervisor_t *self, arena_t *arena, const link_start_t *order)
{
    if (!can_start(self, order->process)) {
        return;
    }
    /* A program that is missing now, in mid-rebuild say, is a failure of that agent and not of the run. */
    char **words = programs_ordered(arena, order->world, order->role, order->command.items, order->command.count);
    words = order->has_sandbox ? sandboxes_wrap(arena, self->supervision, order, words) : words;
    child_t *child = children_start_agent(&self->children, order, words, &self->contact, self->problem);
    if (child) {
        budgets_enrol(&self->budgets, child, order);
        report(self, child);
    } else {
        fail(self);
    }
}

static void become_ready(supervisor_t *self, int64_t tick)
{
    self->is_recovering = false;
    if (tick > self->tick) {
        self->tick = tick;
        self->crashes = self->outside_kills = 0;
    }
    if (!self->was_ready) {
        self->was_ready = true;
        fork_servers_close(&self->children.fork_servers);
        chaos_schedule(&self->chaos, clock_now());
        if (self->supervision->greeting) {
            present_note("%s", self->supervision->greeting);
        }
    }
    if (self->ready_pipe < 0) {
        return;
    }
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        dup2(nothing, descriptor);
    }
    close(nothing);
    file_write_all(self->ready_pipe,
                   bytes_of_string(arena_format(self->arena, "%s\n", self->setup.listen ? self->setup.listen : "")));
    close(self->ready_pipe);
    self->ready_pipe = -1;
}

static void finish(supervisor_t *self, const value_t *fields)
{
    value_t kept = value_clone(self->arena, fields);
    link_finished_t *finished = bind_value(self->arena, LINK_FINISHED_TYPE, &kept);
    self->summary = finished->summary.digest[0] ? &finished->summary : NULL;
    self->over = true;
    if (finished->error) {
        tell(self, "", self->supervision->prepared->is_model ? ENVIRONMENT_NAME : NULL); /* for its traceback */
        problem_write(self->problem, "%s", finished->error);
        fail(self);
    }
}

static void keep_output(supervisor_t *self, arena_t *arena, const frame_t *frame)
{
    const link_output_t *output = bind_value(arena, LINK_OUTPUT_TYPE, &frame->fields);
    const char *logs = self->supervision->deployment.logs;
    if (output->is_remark) {
        logs_remark(logs, output->process, "%.*s", (int)output->text.size, output->text.data);
    } else {
        logs_append(logs, output->process, output->text);
    }
}

static void take_frame(supervisor_t *self, arena_t *arena, const frame_t *frame)
{
    if (frame_is(frame, LINK_START_TYPE)) {
        start_agent(self, arena, bind_value(arena, LINK_START_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_STOP_TYPE)) {
        children_obey_stop(&self->children, bind_value(arena, LINK_STOP_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_UNLOADED_TYPE)) {
        self->crashes = 0;
        tell(self, ((const link_unloaded_t *)bind_value(arena, LINK_UNLOADED_TYPE, &frame->fields))->text, NULL);
    } else if (frame_is(frame, LINK_GROWN_TYPE)) {
        const link_grown_t *grown = bind_value(arena, LINK_GROWN_TYPE, &frame->fields);
        growth_note(&self->growth, grown->population, clock_now());
    } else if (frame_is(frame, LINK_NOTICE_TYPE)) {
        const link_notice_t *notice = bind_value(arena, LINK_NOTICE_TYPE, &frame->fields);
        tell(self, notice->text, notice->process);
    } else if (frame_is(frame, FAULT_TYPE)) {
        const fault_t *fault = bind_value(arena, FAULT_TYPE, &frame->fields);
        if (faults_add(&self->faults, fault) && self->faults.count <= FAULTS_SHOWN) {
            tell(self, arena_format(arena, "fault at tick %" PRId64 ": %s", fault->tick, fault->text), NULL);
        }
    } else if (frame_is(frame, LINK_REPLACED_TYPE)) {
        self->unplanned_restarts++;
    } else if (frame_is(frame, LINK_PROGRESS_TYPE)) {
        display_draw(&self->display, bind_value(arena, LINK_PROGRESS_TYPE, &frame->fields));
    } else if (frame_is(frame, LINK_SAMPLE_TYPE)) {
        const link_sample_t *sample = bind_value(arena, LINK_SAMPLE_TYPE, &frame->fields);
        if (!series_add(self->supervision->series, sample->tick, &sample->metrics, self->problem)) {
            fail(self);
        }
    } else if (frame_is(frame, LINK_LISTENING_TYPE) && self->setup.listen == self->supervision->setup.listen) {
        /* The port may have been a wildcard. A successor must take the very same one. */
        const link_listening_t *listening = bind_value(arena, LINK_LISTENING_TYPE, &frame->fields);
        self->setup.listen = arena_string(self->arena, listening->endpoint);
        tell(self, arena_format(arena, "listening on %s", self->setup.listen), NULL);
        if (!nodes_start(&self->nodes, &self->children, self->setup.listen, self->problem)) {
            fail(self);
        }
    } else if (frame_is(frame, LINK_OUTPUT_TYPE)) {
        keep_output(self, arena, frame);
    } else if (frame_is(frame, LINK_READY_TYPE)) {
        become_ready(self, ((const link_ready_t *)bind_value(arena, LINK_READY_TYPE, &frame->fields))->tick);
    } else if (frame_is(frame, LINK_FINISHED_TYPE)) {
        finish(self, &frame->fields);
    }
}

static void serve_link(supervisor_t *self)
{
    arena_t arena = {0};
    frame_t frame;
    link_pump(&self->link);
    while (!self->over && link_take(&self->link, &arena, &frame)) {
        take_frame(self, &arena, &frame);
        if (!self->over) {
            check_memory(self, clock_now()); /* a burst of orders may take long to carry out */
        }
    }
    arena_release(&arena);
}

static void replace_environment(supervisor_t *self)
{
    const child_t *child = self->environment;
    int number = child->signal;
    bool from_outside = link_signal_is_from_outside(number);
    bool gives_up = from_outside ? ++self->outside_kills >= MAX_OUTSIDE_KILLS : ++self->crashes >= MAX_CRASHES;
    if (!can_start(self, "the environment")) {
        return;
    }
    problem_t text;
    problem_write(&text, "the environment %s (%s %d)%s", from_outside ? "was killed" : "failed",
                  number ? "signal" : "status", number ? number : child->status,
                  gives_up ? "" : "; restarting it from its checkpoint");
    tell(self, text.text, from_outside ? NULL : ENVIRONMENT_NAME);
    if (gives_up) {
        problem_write(self->problem, "the environment keeps failing without getting further");
        fail(self);
    } else {
        self->unplanned_restarts++;
        self->setup.has_crashed = !from_outside;
        start_environment(self);
    }
}

static void replace_node(supervisor_t *self, const child_t *child)
{
    problem_t text;
    if (nodes_replace(&self->nodes, &self->children, child, self->was_ready, &text)) {
        tell(self, text.text, NULL);
    } else {
        tell(self, "", child->process);
        *self->problem = text;
        fail(self);
    }
}

static void serve_children(supervisor_t *self)
{
    children_serve(&self->children);
    for (const child_t *child = NULL; !self->over && (child = children_next_exit(&self->children));) {
        bool is_node = nodes_own(&self->nodes, child);
        if (child != self->environment && !is_node) {
            report(self, child);
            continue;
        }
        serve_link(self); /* its last frame may report the end of the run */
        if (!self->over && is_node) {
            replace_node(self, child);
        } else if (!self->over) {
            replace_environment(self);
        }
    }
}

/* The environment cannot stop in the middle of a tick of loaded agents, and a crowd's takes seconds. */
static double halt_seconds(const supervisor_t *self)
{
    enum { LEAST = 5, AGENTS_A_SECOND = 25000 };
    return LEAST +
           floor(fmax((double)self->growth.population, (double)self->supervision->prepared->agents) / AGENTS_A_SECOND);
}

static void check_timers(supervisor_t *self, double polled_at, bool abandoned)
{
    double now = clock_now();
    child_t *environment = self->environment;
    if (now - polled_at > 2 * poll_seconds) { /* this process may have been suspended too */
        self->halt_by += now - polled_at;
        environment->paused_at = environment->paused_at > 0 ? now : 0;
    }
    if ((self->children.interrupts > 0 || abandoned) && self->halt_by == HUGE_VAL) {
        self->halt_by = now + halt_seconds(self);
        self->chaos.due_at = HUGE_VAL;
        link_send(&self->link, link_halt_content(&(link_halt_t){0}));
    }
    if (now > self->halt_by) {
        problem_write(self->problem, "the environment did not stop within %g s", halt_seconds(self));
        fail(self);
    }
    double timeout = self->setup.has_deadline_s ? fmin(self->setup.deadline_s, suspended_seconds) : suspended_seconds;
    if (environment->running && environment->paused_at > 0 && now - environment->paused_at > timeout) {
        tell(self, "the environment is suspended; replacing it", NULL);
        environment->paused_at = 0;
        children_stop(&self->children, ENVIRONMENT_NAME);
    }
    if (now >= series_due_at(self->supervision->series) && !series_flush(self->supervision->series, self->problem)) {
        fail(self);
    }
    check_memory(self, now);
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
        poll(items, 3, clock_ms_until(is_timing ? fmin(moment, now + poll_seconds) : moment));
        if (items[1].revents) {
            serve_link(self);
        }
        if (items[0].revents && !self->over) {
            serve_children(self);
        }
        if (!self->over) {
            check_timers(self, now, items[2].revents != 0);
        }
    }
}

/* What agents on nodes wrote last comes after the summary, while the environment waits for them to hang up. */
static void keep_last_output(supervisor_t *self)
{
    arena_t arena = {0};
    for (double end = clock_now() + last_output_seconds;; link_pump(&self->link)) {
        for (frame_t frame; link_take(&self->link, &arena, &frame); arena_reset(&arena)) {
            if (frame_is(&frame, LINK_OUTPUT_TYPE)) {
                keep_output(self, &arena, &frame);
            }
        }
        if (self->link.closed || clock_now() > end) {
            break;
        }
        poll(&(struct pollfd){self->link.descriptor, POLLIN, 0}, 1, clock_ms_until(end));
    }
    arena_release(&arena);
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
        start_environment(&self);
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
        keep_last_output(&self);
    }
    if (self.chaos.rate > 0) {
        tell(&self, arena_format(arena, "chaos killed %" PRId64 " processes", self.chaos.kills), NULL);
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
