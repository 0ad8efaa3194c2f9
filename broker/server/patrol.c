#include "broker/server/patrol.h"

#include "broker/server/blame.h"
#include "broker/server/dispatch.h"
#include "broker/server/keeper.h"
#include "broker/server/process.h"

#include <inttypes.h>
#include <math.h>

static const double slow_seconds = 5;
static const double probe_seconds = 1;
static const double remind_seconds = 60;

/* For a process to connect again, and under a deadline to start: it may have an interpreter to load. */
static const double connect_seconds = 10;

/* How long the others in a process wait behind an agent that was killed, restarted or borrowed in mid-turn. */
static const double doubt_seconds = 1;

static bool is_awaited(const house_t *house)
{
    bool starting = house->running && !house->stopping && !house->joined;
    return (house->owed_count > 0 || starting) && !(house->host && house->host->borrows);
}

bool patrol_is_slow(const server_t *self, const house_t *house, double now)
{
    return is_awaited(house) && now - house->since > fmin(slow_seconds, self->setup->turn_timeout_s / 2);
}

/* HUGE_VAL if the user has set none. */
static double deadline_of(const server_t *self, const house_t *house)
{
    const agent_entry_t *entry = server_entry(self, house->seats[0]);
    return entry->has_deadline ? entry->deadline : self->setup->has_deadline_s ? self->setup->deadline_s : HUGE_VAL;
}

/* An agent whose host cannot be reached is not to blame, and gets as long to come back as it had to come. */
static void wait_for_return(server_t *self, house_t *house, double waited)
{
    if (house->owed_count > 0 && waited > self->setup->join_timeout_s) {
        problem_t failure;
        problem_write(&failure, "has been away for %g s", self->setup->join_timeout_s);
        server_notice(self, NULL, "%s %s at tick %" PRId64 ", so it is marked down", house->process, failure.text,
                      self->broker->tick);
        blame_give_up(self, house, failure.text);
    }
}

static void miss_deadline(server_t *self, house_t *house, double deadline, double now)
{
    problem_t failure;
    problem_write(&failure, "did not %s within %g s", house_is_connected(house) ? "answer" : "connect", deadline);
    house->since = now;
    if (blame_house(self, house, failure.text, house->host ? "replacing it" : "still waiting") && house->host) {
        keeper_replace(self, house);
    }
}

/* As after a kill from outside, which counts for little against the agent. */
static void replace_lost(server_t *self, house_t *house, const char *state)
{
    if (blame_loss(self, house)) {
        server_notice(self, NULL, "%s %s at tick %" PRId64 "; replacing it", house->process, state, self->broker->tick);
        keeper_replace(self, house);
    }
}

/* At two looks in a row, since whoever suspends a whole run stops its processes one after another. A process on
 * another host needs no look: it loses its connection. */
static bool stays_stopped(house_t *house)
{
    bool was_stopped = house->was_stopped;
    house->was_stopped =
        house->host && !house->host->grant && (process_is_stopped(house->pid) || process_is_stopped(house->own_pid));
    return was_stopped && house->was_stopped;
}

static void keep_waiting(server_t *self, house_t *house, double deadline, double now)
{
    const char *task = house_is_connected(house) ? "answer" : "connect";
    double timeout = self->setup->turn_timeout_s;
    if (deadline == HUGE_VAL && now - house->since > timeout) {
        server_notice(self, house, "%s", "");
        server_fail(self, "%s did not %s within %g s at tick %" PRId64 "; if it needs longer, raise --turn-timeout",
                    house->process, task, timeout, self->broker->tick);
    } else if (house->told_at == 0 || now - fmax(house->since, house->told_at) > remind_seconds) {
        house->told_at = now;
        server_notice(self, NULL, "%s is slow to %s at tick %" PRId64 " (%.0f s so far); waiting up to %g s for it",
                      house->process, task, self->broker->tick, now - house->since,
                      deadline == HUGE_VAL ? timeout : deadline);
    }
}

static void patrol_house(server_t *self, house_t *house, double now)
{
    double waited = now - house->since;
    double deadline = deadline_of(self, house);
    bool connected = house_is_connected(house);
    double allowed = !connected                      ? fmax(deadline, connect_seconds)
                     : house->doubted && house->host ? fmin(deadline, doubt_seconds)
                                                     : deadline;
    bool is_late = is_awaited(house) && waited > allowed;
    bool is_away = is_awaited(house) && !connected && waited > self->setup->join_timeout_s;
    if (!is_late && !is_away && !patrol_is_slow(self, house, now)) {
        house->was_stopped = false;
        return;
    }
    if (house->probed_at > house->since && now - house->probed_at < probe_seconds) {
        return;
    }
    house->probed_at = now;
    if (connected && house->host != &self->supervisor && !server_reaches(self, &house->route)) {
        seats_disconnect(&self->seats, house);
        server_notice(self, NULL, "%s has lost its connection; waiting for it", house->process);
    } else if (!connected && !server_reaches_host(self, house->host)) {
        wait_for_return(self, house, waited);
    } else if (is_late) {
        miss_deadline(self, house, allowed, now);
    } else if (stays_stopped(house)) {
        replace_lost(self, house, "is suspended");
    } else if (!connected && house->is_known && waited > connect_seconds) {
        replace_lost(self, house, "has not connected again");
    } else if (!house->was_stopped) {
        keep_waiting(self, house, deadline, now);
    }
}

void patrol_all(server_t *self, double now)
{
    for (size_t i = 0; i < self->seats.house_count && !self->failed; i++) {
        dispatch_house(self, self->seats.houses[i]); /* its queue may have been full */
        if (self->mark->mustered) {
            patrol_house(self, self->seats.houses[i], now);
        }
    }
}

void patrol_forgive(server_t *self, double seconds, double now)
{
    for (size_t i = 0; i < self->seats.house_count; i++) {
        house_t *house = self->seats.houses[i];
        house->since = fmin(house->since + seconds, now);
        house->was_stopped = false;
    }
}
