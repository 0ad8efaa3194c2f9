#include "broker/server/keeper.h"

#include "broker/server/blame.h"
#include "broker/server/dispatch.h"
#include "broker/server/process.h"

#include <inttypes.h>
#include <muster/clock.h>
#include <string.h>

static const char lent_prefix[] = "lent";

bool keeper_token_is_lent(const char *token)
{
    return strncmp(token, lent_prefix, sizeof lent_prefix - 1) == 0;
}

static void order_start(server_t *self, const house_t *house, bool quiet)
{
    const plan_t *plan = self->broker->plan;
    const seat_t *seat = house->seats[0];
    const agent_entry_t *entry = server_entry(self, seat);
    arena_t arena = {0};
    link_start_t start = {.process = house->process,
                          .agent = house->hosts ? house->process : broker_name(self->broker, seat->agent),
                          .token = house->token.text,
                          .seed = plan->scenario->seed,
                          .world = plan->scenario->world,
                          .role = entry->role,
                          .folder = plan_folder(plan, &arena, entry),
                          .quiet = quiet};
    start.command.items = plan_command(plan, &arena, entry, &start.command.count);
    server_tell_host(self, house->host, link_start_content(&start));
    arena_release(&arena);
}

void keeper_start(server_t *self, house_t *house, bool quiet)
{
    seats_disconnect(&self->seats, house);
    house->token = token_new();
    if (house->host->borrows) {
        memcpy(house->token.text, lent_prefix, sizeof lent_prefix - 1);
    }
    house->running = true;
    house->stopping = house->stopped = house->joined = house->is_known = false;
    house->pid = house->own_pid = 0;
    house->since = clock_now();
    order_start(self, house, quiet || house->seats[0]->twin);
}

void keeper_replace(server_t *self, house_t *house)
{
    if (!house->seats[0]->twin) {
        link_send(self->link, link_replaced_content(&(link_replaced_t){0}));
    }
    keeper_start(self, house, false);
}

void keeper_remind(server_t *self, const house_t *house)
{
    if (house->stopping) {
        server_tell_host(self, house->host, link_stop_content(&(link_stop_t){house->process}));
    } else if (house->running) {
        order_start(self, house, false);
    }
}

static bool is_outdated(const server_t *self, const house_t *house)
{
    return house->host == &self->supervisor &&
           process_is_outdated(self->broker->plan, server_entry(self, house->seats[0]), house->pid);
}

/* Whether the seat is due a new process. A hosted one starts afresh within the process that it shares, unless that
 * runs a program which has been replaced. */
static bool follow_agent(server_t *self, seat_t *seat)
{
    const broker_agent_t *agent = &self->broker->agents[seat->agent];
    house_t *house = seat->house;
    /* A restart that is replayed from the journal or the scenario has had its new process already. */
    bool asked = seat->restarts_seen != agent->restarts_asked;
    bool replaces = asked && !self->recovering;
    seat->restarts_seen = agent->restarts_asked;
    if (asked || agent->down) {
        seat->memory_stale = true;
        seat->record = (record_t){0};
    }
    if (asked) {
        house->record = (record_t){0};
    }
    if (replaces && house->hosts && house->running && !house->stopping) {
        if (is_outdated(self, house)) {
            return true;
        }
        seat->renewed = true;
        seat->renewals++;
        house->doubted = seat->dispatched ? seat : house->doubted;
    }
    return replaces && !house->hosts;
}

void keeper_reconcile(server_t *self, house_t *house)
{
    bool replaces = false;
    for (size_t i = 0; i < house->seat_count; i++) {
        replaces = (house_seat(house, i) && follow_agent(self, house->seats[i])) || replaces;
    }
    if (!house->host) {
        return;
    }
    bool needed = server_needs(self, house);
    if (!needed && house->running && !house->stopping && !house->host->borrows) {
        seats_disconnect(&self->seats, house);
        house->stopping = true;
        keeper_remind(self, house);
    } else if (needed && (!house->running || house->stopping || (replaces && !house->host->borrows))) {
        bool was_stopped = house->stopped || house->stopping;
        bool died_unseen = self->recovering && !house->running && !was_stopped && house->token.text[0];
        if (died_unseen) {
            keeper_replace(self, house);
        } else {
            keeper_start(self, house, self->recovering && was_stopped);
        }
    }
}

void keeper_adopt(server_t *self, house_t *house, const link_child_t *child)
{
    if (strcmp(house->token.text, child->token) != 0) {
        seats_disconnect(&self->seats, house);
        house->joined = false;
    }
    house->token = token_of(child->token);
    house->running = house->is_known = child->running;
    house->stopping = child->running && child->stopped; /* or its exit would look like a kill from outside */
    house->stopped = child->stopped;
    house->pid = child->running ? child->pid : 0;
    house->restarts = child->restarts;
}

/* Whether the process is to be replaced. */
static bool judge_exit(server_t *self, house_t *house, const link_child_t *child)
{
    int number = (int)child->signal;
    if (link_signal_is_from_outside(number)) {
        if (!blame_loss(self, house)) {
            return false;
        }
        server_notice(self, NULL, "%s was killed (signal %d) at tick %" PRId64 "; restarting it", house->process,
                      number, self->broker->tick);
        return true;
    }
    problem_t failure;
    if (number) {
        problem_write(&failure, "crashed (%s)", strsignal(number));
    } else {
        problem_write(&failure, "exited with status %" PRId64, child->status);
    }
    return blame_exit(self, house, failure.text, !number && child->status == 0);
}

void keeper_take_report(server_t *self, house_t *house, const link_child_t *child)
{
    if (!house->running || strcmp(child->token, house->token.text) != 0) {
        return;
    }
    if (child->rebuilt && house->pid == 0) {
        house_forget_turns(house);
    }
    house->restarts = house->host->borrows ? house->restarts : child->restarts;
    house->pid = child->running ? child->pid : 0;
    if (child->running) {
        dispatch_house(self, house);
        return;
    }
    house->running = false;
    house->stopped = house->stopping;
    house->stopping = false;
    bool goes_on = !house->stopped && judge_exit(self, house, child);
    seats_disconnect(&self->seats, house);
    if (goes_on) {
        keeper_replace(self, house);
    }
}
