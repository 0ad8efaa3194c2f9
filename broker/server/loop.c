#include "broker/server/loop.h"

#include "broker/server/control.h"
#include "broker/server/dispatch.h"
#include "broker/server/hosts.h"
#include "broker/server/intake.h"
#include "broker/server/keeper.h"
#include "broker/server/outside.h"
#include "broker/server/patrol.h"
#include "broker/server/recovery.h"
#include "broker/server/sessions.h"
#include "broker/server/verify.h"
#include "broker/server/views.h"
#include "broker/server/witness.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/clock.h>

static const double look_around_seconds = 0.005; /* how long a busy run may leave its other sockets unread */
static const double patrol_seconds = 0.05;
static const double progress_seconds = 0.2;
static const double host_patrol_seconds = 0.5;
static const double catch_up_seconds = 0.25; /* a paced run that falls further behind does not hurry to make it up */
static const double stop_grace_seconds = 1;  /* for the tick under way */
static const double listener_grace_seconds = 0.2;
static const double muster_notice_seconds = 2;
static const double gap_seconds = 0.25; /* a longer time between two looks at the clock is held against nobody */

typedef struct {
    server_t *server;
    bool over;
    bool absence_told;
    bool cut_told;
    double began_at;
    double looked_at;
    double tick_at;
    double paced_speed; /* that `tick_at` was worked out with */
    double look_at;
    double patrol_at;
    double progress_at;
    double host_patrol_at;
    double stop_at;
} loop_t;

static void tell_ready(server_t *server)
{
    link_send(server->link, link_ready_content(&(link_ready_t){server->broker->tick}));
}

/* It waits for a slow supervisor, since a sample that is still in this process would be lost with it. */
static void tell_sample(server_t *server)
{
    if (!server->setup->has_sample_every || server->broker->tick % server->setup->sample_every != 0) {
        return;
    }
    arena_t arena = {0};
    link_sample_t sample = {server->broker->tick, broker_metrics(server->broker, &arena)};
    link_send(server->link, link_sample_content(&sample));
    link_drain(server->link);
    arena_release(&arena);
}

static void begin_run(server_t *server)
{
    witness_begin(server);
    if (!server->failed) {
        server->mark->mustered = true;
        tell_sample(server);
        tell_ready(server);
    }
}

static void name_absent(const server_t *server, buffer_t *out)
{
    enum { NAMED = 12 };
    size_t count = 0;
    for (size_t i = 0; i < server->broker->agent_count; i++) {
        if (view_is_awaited(server, &server->seats.all[i]) && count++ < NAMED) {
            buffer_format(out, "%s%s", count > 1 ? ", " : "", broker_name(server->broker, i));
        }
    }
    if (count > NAMED) {
        buffer_format(out, " and %zu more", count - NAMED);
    }
}

static void muster(loop_t *self, double now)
{
    server_t *server = self->server;
    buffer_t absent = {0};
    name_absent(server, &absent);
    double timeout = server->setup->join_timeout_s;
    if (absent.size == 0) {
        begin_run(server);
    } else if (now - self->began_at > timeout) {
        server_fail(server, "after %g s, still missing: %s", timeout, buffer_text(&absent));
    } else if (now - self->began_at > muster_notice_seconds && !self->absence_told) {
        self->absence_told = true;
        server_notice(server, NULL, "waiting up to %g s for %s", timeout, buffer_text(&absent));
    }
    buffer_release(&absent);
}

/* Lets the processes catch up with kills, restarts and new settings. */
static void follow_changes(server_t *server)
{
    const broker_t *broker = server->broker;
    if (server->presence_seen == broker->presence_changes && server->revision_seen == broker->revision) {
        return;
    }
    server->presence_seen = broker->presence_changes;
    server->revision_seen = broker->revision;
    for (size_t i = 0; i < server->seats.house_count; i++) {
        keeper_reconcile(server, server->seats.houses[i]);
        dispatch_house(server, server->seats.houses[i]);
    }
}

static void end_round(server_t *server)
{
    broker_t *broker = server->broker;
    const plan_t *plan = broker->plan;
    if (server->setup->verify) {
        verify_round(server);
    }
    int64_t tick = broker->tick;
    recovery_mark_step(server, NOBODY);
    broker_advance(broker);
    server->round_announced = false;
    if (broker->phase == BROKER_RESTING) {
        server->collecting = NULL;
    }
    if (broker->tick == tick) {
        return;
    }
    witness_flush(server, true);
    tell_sample(server);
    recovery_mark_tick(server);
    problem_t problem;
    if (server->setup->check_invariants && plan->stage->audit && !plan->stage->audit(plan->world, &problem)) {
        server_fail(server, "an invariant broke in tick %" PRId64 ": %s", tick, problem.text);
    }
}

static void honour_breakpoints(server_t *server)
{
    problem_t problem;
    if (server->broker->phase != BROKER_RESTING || !tap_wants_pause(&server->tap)) {
        return;
    }
    if (!outside_submit(server, (journal_entry_t){.has_hold_at = true, .hold_at = server->broker->tick}, &problem)) {
        server->hold_at = server->broker->tick; /* it would not outlast a crash, but the user is looking now */
    }
    tap_tell_paused(&server->tap, server->broker->tick);
}

static bool has_ended(const server_t *server)
{
    const plan_t *plan = server->broker->plan;
    if (server->recovering) {
        return false;
    }
    return server->stopping || (server->mark->mustered && replayer_is_over(server->replayer)) ||
           (server->mark->mustered && server->setup->has_ticks && server->broker->tick >= server->setup->ticks) ||
           (plan->stage->finished && plan->stage->finished(plan->world));
}

/* When the next tick may begin. Steps and recovery are not paced. */
static double next_tick_at(const loop_t *self)
{
    const server_t *server = self->server;
    if (server->recovering) {
        bool all_back = (int64_t)server->tap.listener_count >= server->mark->listeners;
        return all_back ? 0 : self->began_at + listener_grace_seconds;
    }
    if (!server->mark->mustered || server_is_held(server)) {
        return HUGE_VAL;
    }
    return server->speed == 0 || server->speed != self->paced_speed || server->hold_at != HOLD_NEVER ? 0
                                                                                                     : self->tick_at;
}

static void begin_tick(loop_t *self, double now)
{
    server_t *server = self->server;
    double period = server->speed > 0 ? 1 / (server->broker->plan->scenario->tick_rate * server->speed) : 0;
    self->paced_speed = server->speed;
    bool on_time = self->tick_at <= now && now - self->tick_at < catch_up_seconds;
    self->tick_at = (on_time ? self->tick_at : now) + period;
    if (!server->recovering) {
        server->mark->listeners = (int64_t)server->tap.listener_count;
    }
    view_keep_settled(server);
    broker_begin_tick(server->broker);
}

/* Goes on until it has to wait, or a tick has ended. Returns when it could go on without news from outside. */
static double drive(loop_t *self)
{
    server_t *server = self->server;
    broker_t *broker = server->broker;
    for (bool began = false; !server->failed;) {
        outside_replay_due(server);
        follow_changes(server);
        if (recovery_catch_up(server) && server->mark->mustered) {
            tell_ready(server);
        }
        honour_breakpoints(server);
        control_pump(server);
        follow_changes(server);
        if (broker->phase != BROKER_RESTING) {
            if (!server->round_announced) {
                server->round_announced = true;
                dispatch_round(server);
            }
            if (server->owed_count > 0) {
                break;
            }
            end_round(server);
            continue;
        }
        double now = clock_now();
        self->over = has_ended(server);
        if (self->over) {
            break;
        }
        recovery_checkpoint(server, now);
        if (began || next_tick_at(self) > now) {
            return next_tick_at(self);
        }
        began = true;
        begin_tick(self, now);
    }
    return HUGE_VAL;
}

static void keep_time(loop_t *self, double now)
{
    server_t *server = self->server;
    if (now - self->looked_at > gap_seconds) {
        self->began_at += now - self->looked_at;
        patrol_forgive(server, now - self->looked_at, now);
    }
    self->looked_at = now;
    if (!server->mark->mustered) {
        muster(self, now);
    }
    if (server->tap.message_count > 0 && now >= server->tap.flush_at) {
        tap_flush(&server->tap);
    }
    if (now >= self->patrol_at) {
        self->patrol_at = now + patrol_seconds;
        patrol_all(server, now);
    }
    if (now >= self->host_patrol_at) {
        self->host_patrol_at = now + host_patrol_seconds;
        hosts_patrol(server);
        if (intake_take_cuts() > 0 && !self->cut_told) {
            self->cut_told = true;
            server_notice(server, NULL, "cut off a peer that sent too much without ending its message");
        }
    }
    if (server->setup->progress && now >= self->progress_at && !server->recovering) {
        self->progress_at = now + progress_seconds;
        arena_reset(&server->frame_arena);
        link_progress_t progress = view_progress(server, &server->frame_arena);
        link_send(server->link, link_progress_content(&progress));
    }
    if (server->stopping) {
        self->stop_at = fmin(self->stop_at, now + stop_grace_seconds);
        self->over = self->over || now >= self->stop_at;
    }
}

/* Waits for any socket, until `moment` at the latest. */
static void look_around(loop_t *self, double moment)
{
    enum { BATCH = 256 };
    server_t *server = self->server;
    zmq_pollitem_t items[] = {
        {server->agents, 0, ZMQ_POLLIN, 0},
        {NULL, server->link->descriptor, server->link->outgoing.size ? ZMQ_POLLIN | ZMQ_POLLOUT : ZMQ_POLLIN, 0},
        {server->control, 0, ZMQ_POLLIN, 0},
        {server->tap.socket, 0, ZMQ_POLLIN, 0},
        {server->gate.questions, -1, ZMQ_POLLIN, 0},
    };
    moment = fmin(fmin(moment, self->patrol_at), server->tap.message_count > 0 ? server->tap.flush_at : HUGE_VAL);
    zmq_poll(items, COUNT_OF(items), clock_ms_until(moment));
    if (items[1].revents) {
        hosts_serve_supervisor(server);
    }
    for (int i = 0; items[0].revents && i < BATCH && sessions_serve(server, false); i++) {
    }
    if (items[2].revents) {
        control_serve(server);
    }
    if (items[3].revents) {
        tap_serve(&server->tap, server->broker);
        server->mark->listeners = server->recovering ? server->mark->listeners : (int64_t)server->tap.listener_count;
    }
    const char *stranger = items[4].revents ? gate_answer(&server->gate) : NULL;
    if (stranger) {
        server_notice(server, NULL, "refused a connection with the unknown key %s", stranger);
    }
    double now = clock_now();
    self->look_at = now + look_around_seconds;
    keep_time(self, now);
}

void loop_run(server_t *server)
{
    loop_t self = {.server = server, .began_at = clock_now(), .stop_at = HUGE_VAL};
    self.looked_at = self.began_at;
    hosts_serve_supervisor(server); /* frames may have come together with the setup */
    if (server->mark->mustered) {
        tell_sample(server);
    }
    while (!self.over && !server->failed) {
        double moment = drive(&self);
        if (self.over || server->failed) {
            break;
        }
        /* In a busy round the next frame is nearly always an answer, and polling five sockets for it would cost more
         * than the answer itself. */
        if (clock_now() >= self.look_at) {
            look_around(&self, server->owed_count > 0 ? 0 : moment);
        } else if (server->owed_count > 0 ? !sessions_serve(server, true) : moment > 0) {
            look_around(&self, moment);
        }
    }
}
