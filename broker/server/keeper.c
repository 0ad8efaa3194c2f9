#include "broker/server/keeper.h"

#include "broker/server/dispatch.h"
#include "broker/server/outside.h"
#include "common/clock.h"

#include <inttypes.h>
#include <string.h>

/* A process that is starting may have an interpreter to load, whatever the deadline for a turn is. */
static const double min_start_seconds = 10;

static const char lent_prefix[] = "lent";

bool keeper_token_is_lent(const char *token)
{
    return strncmp(token, lent_prefix, sizeof lent_prefix - 1) == 0;
}

static void order_start(server_t *self, const seat_t *seat, bool quiet)
{
    const plan_t *plan = self->broker->plan;
    const agent_entry_t *entry = server_entry(self, seat);
    link_start_t start = {.process = seat->process,
                          .agent = broker_name(self->broker, seat->member),
                          .token = seat->token.text,
                          .world = plan->scenario->world,
                          .role = entry->role,
                          .command = {entry->command.items, entry->command.count},
                          .folder = plan->folder,
                          .quiet = quiet};
    server_tell_host(self, seat->host, link_start_content(&start));
}

void keeper_start(server_t *self, seat_t *seat, bool quiet)
{
    seats_disconnect(&self->seats, seat);
    seat->token = token_new();
    if (seat->host->borrows) {
        memcpy(seat->token.text, lent_prefix, sizeof lent_prefix - 1);
    }
    seat->running = true;
    seat->stopping = seat->stopped = seat->joined = false;
    seat->pid = 0;
    seat->since = clock_now();
    order_start(self, seat, quiet || seat->twin);
}

void keeper_remind(server_t *self, const seat_t *seat)
{
    if (seat->stopping) {
        server_tell_host(self, seat->host, link_stop_content(&(link_stop_t){seat->process}));
    } else if (seat->running) {
        order_start(self, seat, false);
    }
}

void keeper_reconcile(server_t *self, seat_t *seat)
{
    const member_t *member = &self->broker->members[seat->member];
    /* A restart that is replayed from the journal or the scenario has had its new process already. */
    bool asked = seat->restarts_seen != member->restarts_asked;
    bool replaces = asked && !self->recovering;
    seat->restarts_seen = member->restarts_asked;
    if (asked || member->down) {
        seat->memory_stale = true;
        seat->strikes = seat->losses = 0;
    }
    if (!seat->host) {
        return;
    }
    if (member->down && seat->running && !seat->stopping && !seat->host->borrows) {
        seats_disconnect(&self->seats, seat);
        seat->stopping = true;
        keeper_remind(self, seat);
    } else if (!member->down && (!seat->running || seat->stopping || (replaces && !seat->host->borrows))) {
        keeper_start(self, seat, self->recovering && (seat->stopped || seat->stopping));
    }
}

void keeper_adopt(server_t *self, seat_t *seat, const link_child_t *child)
{
    if (strcmp(seat->token.text, child->token) != 0) {
        seats_disconnect(&self->seats, seat);
        seat->joined = false;
    }
    seat->token = token_of(child->token);
    seat->running = child->running;
    seat->stopping = child->running && child->stopped; /* or its exit would look like a kill from outside */
    seat->stopped = child->stopped;
    seat->pid = child->running ? child->pid : 0;
    seat->restarts = child->restarts;
}

static void give_up(server_t *self, seat_t *seat)
{
    problem_t problem = {"it did not fail before"};
    journal_entry_t entry = {.has_event = true, .event = {.tick = self->broker->tick, .kill = seat->process}};
    if (seat->twin) {
        dispatch_settle(self, seat);
    } else if (!self->mark->mustered && !seat->ever_joined) {
        server_fail(self, "%s failed before it joined", seat->process);
    } else if (self->recovering || !outside_submit(self, entry, &problem)) {
        server_fail(self, "cannot go on without %s: %s", seat->process, problem.text);
    }
}

bool keeper_strike(server_t *self, seat_t *seat, const char *failure, const char *remedy)
{
    bool last = ++seat->strikes >= KEEPER_MAX_STRIKES;
    bool will_fail = !self->mark->mustered && !seat->ever_joined;
    server_notice(self, seat->strikes == 1 || last ? seat : NULL, "%s %s at tick %" PRId64 "; %s", seat->process,
                  failure, self->broker->tick,
                  !last                     ? remedy
                  : will_fail || seat->twin ? "that was the third time"
                                            : "that was the third time, so it is marked down");
    if (last) {
        give_up(self, seat);
    }
    return !last;
}

bool keeper_count_loss(server_t *self, seat_t *seat)
{
    seat->losses += seat->owed || !seat->joined;
    if (seat->losses < KEEPER_MAX_LOSSES) {
        return true;
    }
    server_notice(self, seat, "%s was killed or cut off %d times without completing a turn, so it is marked down",
                  seat->process, KEEPER_MAX_LOSSES);
    give_up(self, seat);
    return false;
}

static bool judge_exit(server_t *self, seat_t *seat, const link_child_t *child)
{
    int number = (int)child->signal;
    if (link_signal_is_from_outside(number)) {
        if (!keeper_count_loss(self, seat)) {
            return false;
        }
        server_notice(self, NULL, "%s was killed (signal %d) at tick %" PRId64 "; restarting it", seat->process, number,
                      self->broker->tick);
        return true;
    }
    problem_t failure;
    if (number) {
        problem_write(&failure, "crashed (%s)", strsignal(number));
    } else {
        problem_write(&failure, "exited with status %" PRId64, child->status);
    }
    return keeper_strike(self, seat, failure.text, "restarting it");
}

void keeper_take_report(server_t *self, seat_t *seat, const link_child_t *child)
{
    if (!seat->running || strcmp(child->token, seat->token.text) != 0) {
        return;
    }
    seat->restarts = seat->host->borrows ? seat->restarts : child->restarts;
    seat->pid = child->running ? child->pid : 0;
    if (child->running) {
        return;
    }
    seats_disconnect(&self->seats, seat);
    seat->running = false;
    seat->stopped = seat->stopping;
    seat->stopping = false;
    if (!seat->stopped && judge_exit(self, seat, child)) {
        keeper_start(self, seat, false);
    }
}

/* An agent whose host cannot be reached is not to blame, and gets as long to come back as it had to come. */
static void wait_for_return(server_t *self, seat_t *seat, double waited)
{
    if (seat->owed && waited > self->setup->join_timeout_s) {
        server_notice(self, NULL, "%s has been away for %g s at tick %" PRId64 ", so it is marked down", seat->process,
                      self->setup->join_timeout_s, self->broker->tick);
        give_up(self, seat);
    }
}

static void patrol_seat(server_t *self, seat_t *seat, double now)
{
    double deadline = self->setup->deadline_s;
    bool starting = seat->running && !seat->stopping && !seat->joined;
    if ((!seat->owed && !starting) || now - seat->since <= deadline || (seat->host && seat->host->borrows)) {
        return;
    }
    bool is_local = seat->host == &self->supervisor;
    if (!is_local && seat_is_connected(seat) && !server_reaches(self, &seat->route)) {
        seats_disconnect(&self->seats, seat);
        server_notice(self, NULL, "%s has lost its connection; waiting for it", seat->process);
        return;
    }
    problem_t failure;
    if (seat_is_connected(seat)) {
        problem_write(&failure, "did not answer within %g s", deadline);
    } else if (!server_reaches_host(self, seat->host)) {
        wait_for_return(self, seat, now - seat->since);
        return;
    } else if (now - seat->since > fmax(deadline, min_start_seconds)) {
        problem_write(&failure, "did not connect within %g s", fmax(deadline, min_start_seconds));
    } else {
        return;
    }
    seat->since = now;
    if (keeper_strike(self, seat, failure.text, seat->host ? "replacing it" : "still waiting") && seat->host) {
        keeper_start(self, seat, false);
    }
}

void keeper_patrol(server_t *self, double now)
{
    for (size_t i = 0; i < self->seats.count && !self->failed; i++) {
        dispatch_seat(self, &self->seats.all[i]); /* its queue may have been full */
        if (self->mark->mustered) {
            patrol_seat(self, &self->seats.all[i], now);
        }
    }
}
