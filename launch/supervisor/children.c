#include "launch/supervisor/children.h"

#include "broker/link/program.h"
#include "common/alloc.h"
#include "common/clock.h"
#include "common/install.h"
#include "launch/cli/command.h"
#include "launch/supervisor/logs.h"
#include "launch/supervisor/suspension.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const *contact_variables(arena_t *arena, const contact_t *contact, const link_start_t *order)
{
    const char *const pairs[][2] = {
        {"MUSTER_ENDPOINT", contact->endpoint},
        {"MUSTER_AGENT", order->agent},
        {"MUSTER_TOKEN", order->token},
        {"MUSTER_SEED", arena_format(arena, "%" PRId64, order->seed)},
        {"MUSTER_SERVER_KEY", contact->server_key},
        {"MUSTER_PUBLIC_KEY", contact->public_key},
        {"MUSTER_SECRET_KEY", contact->secret_key},
    };
    const char **variables = ARENA_NEW(arena, const char *, COUNT_OF(pairs) + INSTALL_PYTHON_VARIABLES + 1);
    memcpy(variables, install_python_variables(arena), INSTALL_PYTHON_VARIABLES * sizeof *variables);
    for (size_t i = 0, count = INSTALL_PYTHON_VARIABLES; i < COUNT_OF(pairs); i++) {
        if (pairs[i][1]) {
            variables[count++] = arena_format(arena, "%s=%s", pairs[i][0], pairs[i][1]);
        }
    }
    return variables;
}

bool children_open(children_t *self, const char *logs, problem_t *problem)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) { /* not under nohup */
        sigaddset(&wanted, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    signal(SIGPIPE, SIG_IGN);
    *self = (children_t){.logs = logs,
                         .descriptor = epoll_create1(EPOLL_CLOEXEC),
                         .signals = signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK),
                         .suspensions = suspension_watch()};
    struct epoll_event suspension = {EPOLLIN, {.ptr = &self->suspensions}};
    return (epoll_ctl(self->descriptor, EPOLL_CTL_ADD, self->signals, &(struct epoll_event){.events = EPOLLIN}) == 0 &&
            epoll_ctl(self->descriptor, EPOLL_CTL_ADD, self->suspensions, &suspension) == 0) ||
           problem_set(problem, "cannot watch processes: %s", strerror(errno));
}

child_t *children_find(const children_t *self, const char *process)
{
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->all[i]->process, process) == 0) {
            return self->all[i];
        }
    }
    return NULL;
}

static void close_output(children_t *self, child_t *child)
{
    if (child->output >= 0) {
        epoll_ctl(self->descriptor, EPOLL_CTL_DEL, child->output, NULL);
        close(child->output);
        child->output = -1;
    }
}

/* One read empties a pipe of the usual size, and a child that never stops writing gets no more than that. */
void children_collect_output(children_t *self, child_t *child)
{
    char chunk[65536];
    ssize_t size = child->output >= 0 ? read(child->output, chunk, sizeof chunk) : -1;
    if (size > 0 && self->take_output) {
        self->take_output(self->context, child->process, (bytes_t){chunk, (size_t)size});
    } else if (size > 0) {
        logs_append(self->logs, child->process, (bytes_t){chunk, (size_t)size});
    } else if (size == 0) {
        close_output(self, child);
    }
}

/* What the kernel reports leaves out the descendants that were still running. */
static void close_meter(meter_t *meter, const struct rusage *used)
{
    double reported = (double)(used->ru_utime.tv_sec + used->ru_stime.tv_sec) +
                      (double)(used->ru_utime.tv_usec + used->ru_stime.tv_usec) / 1e6;
    meter->ended_cpu_s += fmax(meter->process_cpu_s, meter->dropped_cpu_s + reported);
    meter->process_cpu_s = meter->last_reading = meter->high_reading = meter->dropped_cpu_s = 0;
}

static void free_child(child_t *child)
{
    free(child->meter.breach);
    free(child);
}

/* The group is killed before its leader is reaped, while the number cannot yet belong to anybody else. */
static void reap(children_t *self, child_t *child)
{
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    watchdog_note(&self->watchdog, child->slot, 0);
    int status = 0;
    struct rusage used = {0};
    wait4(child->pid, &status, 0, &used);
    close_meter(&child->meter, &used);
    child->running = false;
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    children_collect_output(self, child);
    close_output(self, child);
    if (self->logs) {
        logs_remark(self->logs, child->process, "process %d ended with %s %d", child->pid,
                    child->signal ? "signal" : "status", child->signal ? child->signal : child->status);
    }
}

static void set_unreported(children_t *self, child_t *child, bool unreported)
{
    self->unreported_count += (size_t)unreported - (size_t)child->unreported;
    child->unreported = unreported;
}

static child_t *add_child(children_t *self, const char *process)
{
    child_t *child = alloc_zeroed(1, sizeof *child);
    *child = (child_t){.process = alloc_string(process), .output = -1, .slot = self->count};
    self->all = alloc_reserve(self->all, &self->capacity, self->count + 1, sizeof child);
    return self->all[self->count++] = child;
}

child_t *children_start(children_t *self, const char *process, spawn_t spawn, bool quiet, problem_t *problem)
{
    child_t *child = children_find(self, process);
    bool is_new = !child;
    if (is_new) {
        child = add_child(self, process);
    } else if (!quiet) {
        child->restarts++;
        self->restarts++;
    }
    if (child->running) {
        reap(self, child);
    }
    set_unreported(self, child, false);
    int ends[2] = {-1, STDERR_FILENO};
    bool keeps_output = self->logs || self->take_output;
    bool piped = keeps_output && pipe2(ends, O_CLOEXEC) == 0;
    spawn.output = ends[1];
    child->pid = !piped && keeps_output          ? -1
                 : is_new && !spawn.loads_itself ? fork_servers_spawn(&self->fork_servers, spawn)
                                                 : spawn_process(spawn);
    int error = errno;
    if (piped) {
        close(ends[1]);
        child->output = ends[0];
        fcntl(child->output, F_SETFL, O_NONBLOCK);
        epoll_ctl(self->descriptor, EPOLL_CTL_ADD, child->output, &(struct epoll_event){EPOLLIN, {.ptr = child}});
    }
    if (piped && self->logs) {
        logs_remark(self->logs, process, "process %d started", child->pid);
    }
    if (child->pid < 0) {
        problem_write(problem, "cannot start %s: %s", process, strerror(error));
        return NULL;
    }
    watchdog_note(&self->watchdog, child->slot, child->pid);
    child->running = true;
    child->stopped = false;
    free(child->meter.breach);
    child->meter.breach = NULL;
    child->paused_at = child->signal = child->status = 0;
    return child;
}

child_t *children_start_agent(children_t *self, const link_start_t *order, char **words, const contact_t *contact,
                              problem_t *problem)
{
    child_t *child = children_find(self, order->process);
    if (child && strcmp(child->token.text, order->token) == 0) {
        return child;
    }
    const char *folder = order->command.count ? order->folder : NULL;
    if (folder && !watchdog_start(&self->watchdog)) { /* the shipped programs have no folder, and no children */
        problem_write(problem, "cannot start %s: %s", order->process, strerror(errno));
        return NULL;
    }
    arena_t arena = {0};
    spawn_t spawn = {.words = words,
                     .variables = contact_variables(&arena, contact, order),
                     .folder = order->has_sandbox ? NULL : folder,
                     .loads_itself = order->has_limits};
    const char *const *command = (const char *const *)words;
    while (order->has_sandbox && strcmp(*command++, "--") != 0) { /* the agent's own words follow */
    }
    bool rebuilt = child && program_changed_since(command, command_count_words(command), folder, child->started_at);
    double now = program_clock();
    child = children_start(self, order->process, spawn, order->quiet, problem);
    if (child) {
        child->started_at = now;
        child->rebuilt = rebuilt;
        child->token = token_of(order->token);
    }
    arena_release(&arena);
    return child;
}

static void signal_group(const child_t *child, int number)
{
    if (child->running && kill(-child->pid, number) != 0) {
        kill(child->pid, number);
    }
}

void children_kill(const child_t *child)
{
    signal_group(child, SIGKILL);
}

void children_stop(const children_t *self, const char *process)
{
    child_t *child = children_find(self, process);
    if (child) {
        child->stopped = child->stopped || child->running;
        signal_group(child, SIGKILL);
    }
}

/* Takes over `process`. A recovery may have started the oldest name again. */
static void keep_log(children_t *self, char *process)
{
    char **oldest = &self->forgotten[self->forgotten_count++ % CHILDREN_LOGS_KEPT];
    if (*oldest && self->logs && !children_find(self, *oldest)) {
        logs_delete(self->logs, *oldest);
    }
    free(*oldest);
    *oldest = process;
}

void children_obey_stop(children_t *self, const link_stop_t *order)
{
    child_t *child = children_find(self, order->process);
    if (!child || !order->is_final) {
        children_stop(self, order->process);
        return;
    }
    if (child->running) {
        reap(self, child);
    }
    set_unreported(self, child, false);
    child_t *last = self->all[child->slot] = self->all[--self->count];
    watchdog_note(&self->watchdog, child->slot, last->running ? last->pid : 0);
    watchdog_note(&self->watchdog, last->slot, 0);
    last->slot = child->slot;
    keep_log(self, child->process);
    free_child(child);
}

link_child_t child_report(const child_t *self)
{
    return (link_child_t){self->process,          self->token.text, self->running ? self->pid : 0,
                          self->restarts,         self->running,    self->stopped,
                          self->signal,           self->status,     self->rebuilt,
                          self->meter.ended_cpu_s};
}

static child_t *child_of_pid(const children_t *self, pid_t pid)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->all[i]->running && self->all[i]->pid == pid) {
            return self->all[i];
        }
    }
    return NULL;
}

static void suspend_all(children_t *self)
{
    pid_t *groups = alloc_zeroed(self->count + 1, sizeof *groups);
    for (size_t i = 0; i < self->count; i++) {
        groups[i] = self->all[i]->running ? self->all[i]->pid : 0;
    }
    suspension_hold(groups, self->count);
    free(groups);
}

static void take_signals(children_t *self)
{
    struct signalfd_siginfo taken;
    while (read(self->signals, &taken, sizeof taken) > 0) {
        self->interrupts += taken.ssi_signo != SIGCHLD;
    }
    for (siginfo_t info = {0}; waitid(P_ALL, 0, &info, WSTOPPED | WCONTINUED | WNOHANG) == 0 && info.si_pid;) {
        child_t *child = child_of_pid(self, info.si_pid);
        if (child) {
            child->paused_at = info.si_code == CLD_STOPPED ? clock_now() : 0;
        }
    }
    for (siginfo_t info = {0}; waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;) {
        child_t *child = child_of_pid(self, info.si_pid);
        if (child) {
            reap(self, child);
            set_unreported(self, child, true);
        } else {
            fork_servers_reap(&self->fork_servers, info.si_pid);
        }
    }
}

void children_serve(children_t *self)
{
    struct epoll_event events[64];
    int count = epoll_wait(self->descriptor, events, COUNT_OF(events), 0);
    for (int i = 0; i < count; i++) {
        if (events[i].data.ptr == &self->suspensions) {
            suspend_all(self);
        } else if (events[i].data.ptr) {
            children_collect_output(self, events[i].data.ptr);
        } else {
            take_signals(self);
        }
    }
}

child_t *children_next_exit(children_t *self)
{
    for (size_t i = 0; self->unreported_count > 0 && i < self->count; i++) {
        if (self->all[i]->unreported) {
            set_unreported(self, self->all[i], false);
            return self->all[i];
        }
    }
    return NULL;
}

static void wait_for_all(children_t *self, double seconds)
{
    double end = clock_now() + seconds;
    for (size_t i = 0; i < self->count; i++) {
        while (self->all[i]->running && self->all[i]->paused_at == 0 && clock_now() < end) {
            poll(&(struct pollfd){self->descriptor, POLLIN, 0}, 1, clock_ms_until(end));
            children_serve(self);
        }
    }
}

void children_close(children_t *self, double grace_seconds)
{
    fork_servers_close(&self->fork_servers);
    wait_for_all(self, grace_seconds);
    for (size_t i = 0; i < self->count; i++) {
        signal_group(self->all[i], SIGTERM);
    }
    wait_for_all(self, grace_seconds);
    for (size_t i = 0; i < self->count; i++) {
        if (self->all[i]->running) {
            reap(self, self->all[i]);
        }
        close_output(self, self->all[i]);
        free(self->all[i]->process);
        free_child(self->all[i]);
    }
    for (size_t i = 0; i < CHILDREN_LOGS_KEPT; i++) {
        free(self->forgotten[i]);
    }
    watchdog_stop(&self->watchdog);
    free(self->all);
    suspension_unwatch(self->suspensions);
    close(self->signals);
    close(self->descriptor);
    *self = (children_t){0};
}
