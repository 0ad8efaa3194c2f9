/* Owns the server's modules, gives each the ones that it needs, and passes on the driver's events. */
#include "broker/server/server.h"

#include "broker/server/agent_socket.h"
#include "broker/server/deadlines.h"
#include "broker/server/observer.h"
#include "broker/server/scheduler.h"
#include "ontology/unpack.h"

#include <muster/alloc.h>

#include <math.h>
#include <stdlib.h>

static const double deadlines_seconds = 0.05;
static const double progress_seconds = 0.2;
static const double hosts_seconds = 0.5;
static const double stop_grace_seconds = 1; /* for the tick under way */
static const double suspension_seconds = 0.25;

typedef struct {
    channel_t channel;
    route_t route;
} peer_t;

/* Each module may use those above it. */
struct server {
    broker_t *broker;
    driver_t driver;
    const link_setup_t *setup;
    run_t run;
    journal_t journal;
    mark_t mark;
    receipts_t receipts;
    tracing_t tracing;
    tap_t tap;
    history_t history;
    checkpoint_t checkpoint;
    sessions_t sessions;
    dispatch_t dispatch;
    changes_t changes;
    blame_t blame;
    answers_t answers;
    processes_t processes;
    placement_t placement;
    call_dispatch_t calls;
    deadlines_t deadlines;
    hosts_t hosts;
    agent_socket_t agent_socket;
    views_t views;
    control_t control;
    scheduler_t scheduler;
    server_observer_t observer;

    double checked_at, deadlines_at, hosts_at, progress_at, stop_at;
    bool is_finished;
    peer_t *peers; /* those that are still to hang up, once it is finished */
    size_t peer_count, peer_capacity;
};

static void connect_modules(server_t *self, broker_t *broker, const driver_t *driver, const link_setup_t *setup)
{
    run_t *run = &self->run;
    sessions_t *sessions = &self->sessions;
    dispatch_t *dispatch = &self->dispatch;
    changes_t *changes = &self->changes;
    blame_t *blame = &self->blame;
    processes_t *processes = &self->processes;
    self->mark = (mark_t){broker, driver->history_length};
    self->tracing = (tracing_t){broker, run, setup->record};
    self->tap = (tap_t){broker, driver};
    self->checkpoint = (checkpoint_t){broker,      driver,          setup,          run,        &self->journal,
                                      &self->mark, &self->receipts, &self->tracing, &self->tap, &self->history};
    *sessions = (sessions_t){broker, setup->verify, {HOST_SUPERVISOR}, {driver}, (size_t)setup->nodes};
    sessions->nodes = alloc_zeroed(sessions->node_count + 1, sizeof(host_t *));
    *dispatch = (dispatch_t){broker, driver, sessions, setup->epoch};
    *changes =
        (changes_t){broker,   run,     &self->journal, &self->mark, &self->receipts, &self->tracing, &self->checkpoint,
                    sessions, dispatch};
    *blame = (blame_t){broker, driver, run, dispatch, changes};
    self->answers = (answers_t){broker, driver, setup, run, sessions, dispatch, changes, blame};
    *processes = (processes_t){broker, driver, setup, run, sessions, dispatch, blame, broker->plan->ontology.count};
    self->placement = (placement_t){broker, driver, setup, run, sessions, dispatch, processes};
    call_queue_t queue = {(size_t)setup->calls, setup->call_timeout_s};
    self->calls = (call_dispatch_t){broker, driver, run, sessions, changes, &self->placement, queue, blame};
    self->deadlines = (deadlines_t){broker, driver, setup, run, sessions, dispatch, blame, processes};
    self->hosts = (hosts_t){broker, driver, sessions, dispatch, processes};
    self->agent_socket = (agent_socket_t){broker,   driver, setup,          run,          sessions,
                                          dispatch, blame,  &self->answers, &self->hosts, &self->calls};
    self->views = (views_t){broker, driver, setup, run, sessions, &self->placement, &self->history, &self->calls.queue};
    self->control = (control_t){broker,    driver,           setup,       run, &self->receipts, sessions, changes,
                                processes, &self->placement, &self->views};
    self->scheduler = (scheduler_t){broker,       driver,          setup,          run,        &self->journal,
                                    &self->mark,  &self->receipts, &self->tracing, &self->tap, &self->checkpoint,
                                    sessions,     dispatch,        changes,        processes,  &self->placement,
                                    &self->views, &self->control,  &self->calls};
    self->observer = (server_observer_t){broker,          driver,          run,        &self->mark,
                                         &self->receipts, &self->tracing,  &self->tap, &self->checkpoint,
                                         sessions,        &self->placement};
    broker->observer = observer_of(&self->observer);
}

server_t *server_new(broker_t *broker, const value_t *extra, const link_setup_t *setup, const driver_t *driver)
{
    server_t *self = alloc_zeroed(1, sizeof *self);
    self->broker = broker;
    self->driver = *driver;
    self->setup = setup;
    self->stop_at = HUGE_VAL;
    self->run.state = setup->epoch > 1 ? RUN_RECOVERING : RUN_JOINING;
    connect_modules(self, broker, &self->driver, setup);
    problem_t problem;
    if (!checkpoint_restore(&self->checkpoint, extra, &problem) ||
        (broker->plan->following.trace && !(self->tracing.replayer = replayer_open(broker, &problem)))) {
        server_fail(self, problem.text);
    }
    if (self->journal.backlog_count > 0) { /* also the first environment of a `run --from` */
        run_recover(&self->run);
    }
    self->run.has_begun = self->mark.file ? &self->mark.file->has_begun : NULL;
    return self;
}

void server_destroy(server_t **self)
{
    server_t *server = *self;
    if (!server) {
        return;
    }
    server->broker->observer = (observer_t){0};
    buffer_release(&server->observer.encoded);
    buffer_release(&server->observer.annotated);
    control_release(&server->control);
    buffer_release(&server->views.last_metrics);
    arena_release(&server->views.arena);
    arena_release(&server->agent_socket.arena);
    hosts_release(&server->hosts);
    arena_release(&server->answers.arena);
    call_dispatch_release(&server->calls);
    placement_release(&server->placement);
    dispatch_release(&server->dispatch);
    sessions_release(&server->sessions);
    history_release(&server->history);
    tap_release(&server->tap);
    recorder_destroy(&server->tracing.recorder);
    replayer_destroy(&server->tracing.replayer);
    receipts_release(&server->receipts);
    mark_close(&server->mark);
    journal_close(&server->journal);
    free(server->peers);
    free(server);
    *self = NULL;
}

void server_start(server_t *self, const char *endpoint)
{
    const link_setup_t *setup = self->setup;
    if (server_is_over(self)) {
        return;
    }
    self->views.endpoint = endpoint;
    if (*self->run.has_begun || self->tracing.place.size > 0) { /* an earlier environment has begun the trace */
        tracing_begin(&self->tracing);
    }
    for (size_t i = 0; i < setup->faults.count; i++) {
        broker_add_fault(self->broker, &setup->faults.items[i]);
    }
    placement_start(&self->placement);
    scheduler_start(&self->scheduler);
    self->checked_at = self->scheduler.started_at;
}

static void add_peer(server_t *self, channel_t channel, const route_t *route)
{
    self->peers = alloc_reserve(self->peers, &self->peer_capacity, self->peer_count + 1, sizeof *self->peers);
    self->peers[self->peer_count++] = (peer_t){channel, *route};
}

bool server_receive(server_t *self, channel_t channel, const delivery_t *delivery)
{
    if (self->is_finished) {
        if (delivery_is_new_connection(delivery)) {
            add_peer(self, channel, &delivery->route);
        } else if (channel == CHANNEL_AGENTS && unpack_is_frame(LINK_OUTPUT_TYPE, delivery->frame)) {
            agent_socket_receive(&self->agent_socket, delivery); /* the last lines of a node's agents */
        }
    } else if (channel == CHANNEL_AGENTS) {
        return agent_socket_receive(&self->agent_socket, delivery);
    } else if (delivery_is_new_connection(delivery)) {
        transport_identify(&self->driver, channel, &delivery->route);
    } else if (channel == CHANNEL_CONTROL) {
        control_receive(&self->control, delivery);
    } else {
        tap_receive(&self->tap, delivery);
        if (!run_is_recovering(&self->run)) {
            self->mark.file->listeners = (int64_t)self->tap.listener_count;
        }
    }
    return false;
}

void server_child_changed(server_t *self, const link_child_t *child)
{
    processes_take_report(&self->processes, &self->sessions.supervisor, child);
}

void server_halt(server_t *self)
{
    run_stop(&self->run);
}

void server_fail(server_t *self, const char *cause)
{
    run_fail(&self->run, "%s", cause);
}

double server_advance(server_t *self)
{
    return server_is_over(self) ? HUGE_VAL : scheduler_advance(&self->scheduler);
}

static bool is_due(double *moment, double period, double now)
{
    bool due = now >= *moment;
    *moment = due ? now + period : *moment;
    return due;
}

void server_check_timers(server_t *self)
{
    if (server_is_over(self)) {
        return;
    }
    double now = driver_now(&self->driver);
    if (now - self->checked_at > suspension_seconds) {
        self->scheduler.started_at += now - self->checked_at;
        call_dispatch_postpone(&self->calls, now - self->checked_at);
        deadlines_postpone(&self->deadlines, now - self->checked_at, now);
    }
    self->checked_at = now;
    if (!*self->run.has_begun) {
        scheduler_check_joining(&self->scheduler, now);
    }
    checkpoint_sync_if_due(&self->checkpoint, now);
    if (now >= self->tap.flush_at) {
        tap_flush(&self->tap);
    }
    if (is_due(&self->deadlines_at, deadlines_seconds, now)) {
        call_dispatch_check(&self->calls, now);
        deadlines_check(&self->deadlines, now);
    }
    if (is_due(&self->hosts_at, hosts_seconds, now)) {
        hosts_prune(&self->hosts);
    }
    if (self->setup->progress && !run_is_recovering(&self->run) && is_due(&self->progress_at, progress_seconds, now)) {
        arena_reset(&self->views.arena);
        link_progress_t progress = view_progress(&self->views, &self->views.arena);
        transport_tell_supervisor(&self->driver, link_progress_content(&progress));
    }
    self->stop_at = run_is_stopping(&self->run) ? fmin(self->stop_at, now + stop_grace_seconds) : HUGE_VAL;
    if (now >= self->stop_at) {
        run_end(&self->run);
    }
}

double server_next_timer(const server_t *self)
{
    return fmin(self->deadlines_at, self->tap.message_count > 0 ? self->tap.flush_at : HUGE_VAL);
}

bool server_awaits_answers(const server_t *self)
{
    return self->dispatch.owed_count > 0;
}

bool server_is_over(const server_t *self)
{
    return self->run.state == RUN_ENDED || self->run.state == RUN_FAILED;
}

static void gather_peers(server_t *self)
{
    for (size_t i = 0; i < self->sessions.connections.count; i++) {
        add_peer(self, CHANNEL_AGENTS, &self->sessions.connections.items[i]->route);
    }
    for (const host_t *host = self->hosts.first; host; host = host->next) {
        add_peer(self, CHANNEL_AGENTS, &host->route);
    }
    for (size_t i = 0; i < self->tap.listener_count; i++) {
        add_peer(self, CHANNEL_TAP, &self->tap.listeners[i].route);
    }
    for (size_t i = 0; i < self->control.reply_count && i < CONTROL_CLIENTS_KEPT; i++) {
        add_peer(self, CHANNEL_CONTROL, &self->control.clients[i]);
    }
}

void server_finish(server_t *self)
{
    checkpoint_sync(&self->checkpoint, &(problem_t){{0}});
    tracing_finish(&self->tracing);
    if (self->setup->hands_over && self->run.state == RUN_ENDED) {
        checkpoint_hand_over(&self->checkpoint);
    }
    for (size_t i = 0; i < self->sessions.count; i++) {
        const session_t *twin = self->sessions.items[i];
        if (twin->is_twin) { /* one that is still starting would miss the `bye` */
            transport_tell_supervisor(&self->driver, link_stop_content(&(link_stop_t){twin->process}));
        }
    }
    link_finished_t finished = {.error = self->run.state == RUN_FAILED ? self->run.failure.text : NULL};
    if (self->mark.file) {
        finished.summary = view_summary(&self->views, &self->views.arena);
    }
    self->driver.tell_supervisor(self->driver.context, link_finished_content(&finished), true);
    control_finish(&self->control);
    if (self->tap.listener_count > 0) {
        arena_t *arena = &self->views.arena;
        value_t history = history_describe(&self->history, 0, arena);
        tap_tell_end(&self->tap, value_with(arena, view_status(&self->views, arena), "history", history));
    }
    gather_peers(self);
    self->is_finished = true;
}

bool server_say_bye(server_t *self)
{
    size_t count = self->peer_count;
    self->peer_count = 0;
    for (size_t i = 0; i < count; i++) {
        peer_t peer = self->peers[i];
        if (transport_send(&self->driver, peer.channel, &peer.route, wire_bye_content(&(wire_bye_t){0})) != SEND_GONE) {
            self->peers[self->peer_count++] = peer;
        }
    }
    return count > 0;
}
