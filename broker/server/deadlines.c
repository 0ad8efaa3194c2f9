#include "broker/server/deadlines.h"

#include <inttypes.h>
#include <math.h>

static const double slow_seconds = 5;
static const double probe_seconds = 1;
static const double call_probe_seconds = 3;
static const double remind_seconds = 60;

/* For a process to connect again, and under a deadline to start: it may have an interpreter to load. */
static const double connect_seconds = 10;

/* How long the others in a process wait behind an agent that was killed, restarted or moved in mid-turn. */
static const double interrupted_seconds = 1;

static bool is_awaited(const session_t *session)
{
    bool is_starting = session->state == SESSION_STARTING || session->state == SESSION_ADOPTED;
    bool is_missed = session->owes_outcome && session->state != SESSION_CONNECTED; /* a slow call misses no deadline */
    return (session->turns.owed_count > 0 || is_starting || is_missed) && session_host(session) != HOST_DEBUGGER;
}

bool deadlines_is_slow(const link_setup_t *setup, const session_t *session, double now)
{
    return is_awaited(session) && now - session->since > fmin(slow_seconds, setup->turn_timeout_s / 2);
}

static const char *awaited_action(const session_t *session)
{
    return session->state == SESSION_CONNECTED ? "answer" : "connect";
}

/* An agent whose host cannot be reached is not to blame, and gets as long to come back as it had to join. */
static void wait_for_return(deadlines_t *self, session_t *session, double waited)
{
    if ((session->turns.owed_count > 0 || session->owes_outcome) && waited > self->setup->join_timeout_s) {
        problem_t failure;
        problem_write(&failure, "has been away for %g s", self->setup->join_timeout_s);
        notify_user(self->driver, NULL, "%s %s at tick %" PRId64 ", so it is marked down", session->process,
                    failure.text, self->broker->tick);
        blame_give_up(self->blame, session, failure.text);
    }
}

static void miss_deadline(deadlines_t *self, session_t *session, double deadline, double now)
{
    problem_t failure;
    problem_write(&failure, "did not %s within %g s", awaited_action(session), deadline);
    session->since = now;
    if (blame_session(self->blame, session, failure.text, session->host ? "replacing it" : "still waiting") &&
        session->host) {
        processes_replace(self->processes, session);
    }
}

/* As after a kill from outside, which counts for little against the agent. */
static void replace_lost(deadlines_t *self, session_t *session, const char *what)
{
    if (blame_loss(self->blame, session)) {
        notify_user(self->driver, NULL, "%s %s at tick %" PRId64 "; replacing it", session->process, what,
                    self->broker->tick);
        processes_replace(self->processes, session);
    }
}

/* It takes two looks in a row, since whoever suspends a whole run stops its processes one after another. A process on
 * another machine is not looked at: when suspended, it loses its connection. */
static bool stays_suspended(const driver_t *driver, session_t *session)
{
    bool was_suspended = session->was_suspended;
    session->was_suspended = session->host && !session->host->grant &&
                             (driver->is_suspended(driver->context, session->pid) ||
                              driver->is_suspended(driver->context, session->hello_pid));
    return was_suspended && session->was_suspended;
}

static bool notice_disconnection(deadlines_t *self, session_t *session)
{
    if (session->state != SESSION_CONNECTED || session_host(session) == HOST_SUPERVISOR ||
        transport_identify(self->driver, CHANNEL_AGENTS, &session->route)) {
        return false;
    }
    session_disconnected(session);
    notify_user(self->driver, NULL, "%s has lost its connection; waiting for it", session->process);
    return true;
}

/* A process may be silent for long while it runs an outside call, but must be there, and able to run. */
static void check_caller(deadlines_t *self, session_t *session, double now)
{
    if (now - session->probed_at < call_probe_seconds) {
        return;
    }
    session->probed_at = now;
    if (!notice_disconnection(self, session) && stays_suspended(self->driver, session)) {
        replace_lost(self, session, "is suspended");
    }
}

static double wall_limit(const deadlines_t *self, const session_t *session)
{
    const entry_budget_t *budget = &session_entry(session, self->broker)->budget;
    return budget->has_wall_s     ? budget->wall_s
           : session->hellos == 0 ? self->setup->join_timeout_s
                                  : self->setup->turn_timeout_s;
}

/* Neither a new process nor a new connection gives a confined agent more time. */
static void check_wall_limit(deadlines_t *self, session_t *session, double now)
{
    bool holds_up_start = !*self->run->has_begun && session->state == SESSION_DISCONNECTED;
    if (session->has_advanced || !(is_awaited(session) || holds_up_start)) {
        session->has_advanced = false;
        session->stalled_at = now;
    } else if (now - session->stalled_at > wall_limit(self, session) && session_is_needed(session, self->broker)) {
        problem_t failure;
        problem_write(&failure, "did not %s within %g s (budget.wall_s)",
                      session->state == SESSION_CONNECTED ? "answer" : "join", wall_limit(self, session));
        blame_entry(self->blame, session, failure.text);
    }
}

static void keep_waiting(deadlines_t *self, session_t *session, double deadline, double now)
{
    double timeout = self->setup->turn_timeout_s;
    bool is_confined = session_is_confined(session, self->broker);
    timeout = is_confined ? wall_limit(self, session) : timeout;
    if (deadline == HUGE_VAL && now - session->since > timeout && !is_confined) {
        notify_user(self->driver, session, "%s", "");
        run_fail(self->run, "%s did not %s within %g s at tick %" PRId64 "; if it needs longer, raise --turn-timeout",
                 session->process, awaited_action(session), timeout, self->broker->tick);
    } else if (session->told_at == 0 || now - fmax(session->since, session->told_at) > remind_seconds) {
        session->told_at = now;
        notify_user(self->driver, NULL,
                    "%s is slow to %s at tick %" PRId64 " (%.0f s so far); waiting up to %g s for it", session->process,
                    awaited_action(session), self->broker->tick, now - session->since,
                    deadline == HUGE_VAL ? timeout : deadline);
    }
}

static void check_session(deadlines_t *self, session_t *session, double now)
{
    const link_setup_t *setup = self->setup;
    const agent_entry_t *entry = session_entry(session, self->broker);
    double deadline = entry->has_deadline ? entry->deadline : setup->has_deadline_s ? setup->deadline_s : HUGE_VAL;
    double waited = now - session->since;
    bool connected = session->state == SESSION_CONNECTED;
    double allowed = !connected                                    ? fmax(deadline, connect_seconds)
                     : session->turns.interrupted && session->host ? fmin(deadline, interrupted_seconds)
                                                                   : deadline;
    bool is_late = is_awaited(session) && waited > allowed;
    bool is_away = is_awaited(session) && !connected && waited > setup->join_timeout_s;
    if (session->owes_outcome && !is_awaited(session) && session_host(session) != HOST_DEBUGGER) {
        check_caller(self, session, now);
        return;
    }
    if (!is_late && !is_away && !deadlines_is_slow(setup, session, now)) {
        session->was_suspended = false;
        return;
    }
    if (session->probed_at > session->since && now - session->probed_at < probe_seconds) {
        return;
    }
    session->probed_at = now;
    bool should_reconnect = session->state == SESSION_ADOPTED || session->state == SESSION_DISCONNECTED;
    if (notice_disconnection(self, session)) {
        return;
    }
    if (!connected && !transport_reaches_host(self->driver, session->host)) {
        wait_for_return(self, session, waited);
    } else if (is_late) {
        miss_deadline(self, session, allowed, now);
    } else if (stays_suspended(self->driver, session)) {
        replace_lost(self, session, "is suspended");
    } else if (should_reconnect && waited > connect_seconds) {
        replace_lost(self, session, "has not connected again");
    } else if (!session->was_suspended) {
        keep_waiting(self, session, deadline, now);
    }
}

void deadlines_check(deadlines_t *self, double now)
{
    for (size_t i = 0; i < self->sessions->count && self->run->state != RUN_FAILED; i++) {
        dispatch_session(self->dispatch, self->sessions->items[i]); /* a send may have met a full queue */
        if (session_is_confined(self->sessions->items[i], self->broker)) {
            check_wall_limit(self, self->sessions->items[i], now);
        }
        if (*self->run->has_begun) {
            check_session(self, self->sessions->items[i], now);
        }
    }
}

void deadlines_postpone(deadlines_t *self, double seconds, double now)
{
    for (size_t i = 0; i < self->sessions->count; i++) {
        session_t *session = self->sessions->items[i];
        session->since = fmin(session->since + seconds, now);
        session->stalled_at = fmin(session->stalled_at + seconds, now);
        session->was_suspended = false;
    }
}
