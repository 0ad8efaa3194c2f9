#include "broker/server/blame.h"

#include "broker/server/dispatch.h"
#include "broker/server/outside.h"

#include <inttypes.h>

static bool never_came(const server_t *self, const house_t *house)
{
    return !self->mark->mustered && !house->ever_joined;
}

static void give_up_on(server_t *self, seat_t *seat, const char *failure)
{
    const char *name = server_name(self, seat);
    problem_t problem = {"it did not fail before"};
    journal_entry_t entry = {.has_event = true, .event = {.tick = self->broker->tick, .kill = name}};
    if (seat->twin) {
        dispatch_settle(self, seat);
    } else if (never_came(self, seat->house)) {
        server_fail(self, "%s failed before it joined", seat->house->process);
    } else {
        /* The fault comes first, so that no crash can leave the agent down without it. */
        broker_fault(self->broker, FAULT_KIND_AGENT_DOWN, name, "%s was marked down: it %s", name, failure);
        if (self->recovering || !outside_submit(self, entry, &problem)) {
            server_fail(self, "cannot go on without %s: %s", name, problem.text);
        }
    }
}

void blame_give_up(server_t *self, house_t *house, const char *failure)
{
    for (size_t i = 0; i < house->seat_count && !self->failed; i++) {
        seat_t *seat = house_seat(house, i);
        if (seat && !self->broker->agents[seat->agent].down) {
            give_up_on(self, seat, failure);
        }
    }
}

/* Who answers for a failure: a seat, the house as a whole, or, with no record, nobody. */
typedef struct {
    house_t *house;
    seat_t *seat;
    record_t *record;
    const char *name;
} culprit_t;

static culprit_t seat_as_culprit(const server_t *self, seat_t *seat)
{
    return (culprit_t){seat->house, seat, &seat->record, server_name(self, seat)};
}

static culprit_t find_culprit(const server_t *self, house_t *house)
{
    if (!house->hosts) {
        return seat_as_culprit(self, house->seats[0]);
    }
    /* Nobody replaces a process that was started by hand, so its turns cannot be taken apart. */
    if (house->host && (house->doubted || house->dispatched_count > 1)) {
        house->sifting = true;
        return (culprit_t){house, NULL, NULL, house->process};
    }
    for (size_t i = 0; house->dispatched_count == 1 && i < house->called_count; i++) {
        if (house->called[i]->dispatched && house->called[i]->house == house) {
            return seat_as_culprit(self, house->called[i]);
        }
    }
    return (culprit_t){house, NULL, &house->record, house->process};
}

static void convict(server_t *self, culprit_t culprit, const char *failure)
{
    if (culprit.seat) {
        give_up_on(self, culprit.seat, failure);
    } else {
        blame_give_up(self, culprit.house, failure);
    }
}

static bool strike(server_t *self, culprit_t culprit, const char *failure, const char *remedy)
{
    bool last = ++culprit.record->strikes >= BLAME_MAX_STRIKES;
    bool stays_up = never_came(self, culprit.house) || culprit.house->seats[0]->twin;
    server_notice(self, culprit.record->strikes == 1 || last ? culprit.house : NULL, "%s %s at tick %" PRId64 "; %s",
                  culprit.name, failure, self->broker->tick,
                  !last      ? remedy
                  : stays_up ? "that was the third time"
                             : "that was the third time, so it is marked down");
    if (last) {
        convict(self, culprit, failure);
    }
    return !last;
}

bool blame_seat(server_t *self, seat_t *seat, const char *failure, const char *remedy)
{
    return strike(self, seat_as_culprit(self, seat), failure, remedy);
}

static bool has_others(const server_t *self, const house_t *house)
{
    return house->hosts && !self->failed && server_needs(self, house);
}

bool blame_house(server_t *self, house_t *house, const char *failure, const char *remedy)
{
    culprit_t culprit = find_culprit(self, house);
    if (culprit.record) {
        return strike(self, culprit, failure, remedy) || has_others(self, house);
    }
    server_notice(self, NULL, "%s %s at tick %" PRId64 "; %s, and running its turns one by one", house->process,
                  failure, self->broker->tick, remedy);
    return true;
}

bool blame_exit(server_t *self, house_t *house, const char *failure, bool was_clean)
{
    if (!never_came(self, house) || house->host != &self->supervisor) {
        return blame_house(self, house, failure, "restarting it");
    }
    if (!self->failed) {
        server_notice(self, house, "%s", "");
        server_fail(self, "%s failed before it joined: it %s; %s", house->process, failure,
                    was_clean ? "its program must call muster_main() or agent.run()"
                              : "fix its program, or its command in the scenario");
    }
    return false;
}

bool blame_loss(server_t *self, house_t *house)
{
    culprit_t culprit = find_culprit(self, house);
    if (!culprit.record) {
        return true;
    }
    culprit.record->losses += house->owed_count > 0 || !house->joined;
    if (culprit.record->losses < BLAME_MAX_LOSSES) {
        return true;
    }
    problem_t failure;
    problem_write(&failure, "was killed or cut off %d times without completing a turn", BLAME_MAX_LOSSES);
    server_notice(self, house, "%s %s, so it is marked down", culprit.name, failure.text);
    convict(self, culprit, failure.text);
    return has_others(self, house);
}
