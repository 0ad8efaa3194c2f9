#include "broker/core/call_queue.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>

ticket_t call_ticket(const open_call_t *call)
{
    ticket_t ticket;
    snprintf(ticket.text, sizeof ticket.text, "%016" PRIx64, call->ticket);
    return ticket;
}

const open_call_t *call_queue_pending(const broker_t *broker, const running_call_t *call)
{
    const open_call_t *open = outside_find(broker, call->id);
    return open && open->outcome.size == 0 ? open : NULL;
}

bool call_is_recorded(const broker_t *broker, const open_call_t *call)
{
    const saved_following_t *following = &broker->plan->following;
    return following->trace && (!following->has_parted_after || call->id <= following->parted_after) &&
           (call->id <= following->began_after || (following->has_call && call->id == following->call) ||
            plan_has_recorded_program(broker->plan, call->agent));
}

/* If the round is already waiting for the call, the trace has no outcome for it, so it may run. A fork that ends where
 * its trace does starts no call there. */
bool call_is_held_back(const broker_t *broker, const open_call_t *call)
{
    int64_t ticks_begun = broker->tick + (broker->phase == BROKER_TICKING);
    return ticks_begun <= broker->plan->following.end_tick && !(call->waits && broker->outside.is_holding) &&
           call_is_recorded(broker, call);
}

bool call_queue_has(const call_queue_t *self, int64_t id)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].id == id) {
            return true;
        }
    }
    return false;
}

static void fill(call_queue_t *self, const broker_t *broker, double now)
{
    const outside_t *all = &broker->outside;
    size_t limit = self->limit ? self->limit : CALL_QUEUE_USUAL_LIMIT;
    self->last_id = self->revision == all->revision ? self->last_id : 0;
    self->revision = all->revision;
    bool has_held_back = false;
    for (size_t i = outside_place(broker, self->last_id + 1); i < all->count && self->count < limit; i++) {
        const open_call_t *call = &all->items[i];
        bool is_held_back = call->outcome.size == 0 && call_is_held_back(broker, call);
        has_held_back |= is_held_back;
        self->last_id = has_held_back ? self->last_id : call->id;
        if (!is_held_back && call->outcome.size == 0 && !broker->agents[call->agent].down &&
            !call_queue_has(self, call->id)) {
            self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof *self->items);
            self->items[self->count++] = (running_call_t){call->id, call_ticket(call), call->agent, now};
        }
    }
}

void call_queue_update(call_queue_t *self, const broker_t *broker, double now, call_settler_t *settle, void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const running_call_t *call = &self->items[i];
        if (call_queue_pending(broker, call) ? !broker->agents[call->agent].down : !settle(context, call)) {
            self->items[kept++] = *call;
        }
    }
    self->count = kept;
    fill(self, broker, now);
}

bool call_queue_check_time(const call_queue_t *self, const broker_t *broker, const running_call_t *call, double now,
                           problem_t *problem)
{
    double timeout = self->timeout_s > 0 ? self->timeout_s : CALL_QUEUE_USUAL_TIMEOUT_S;
    const open_call_t *open = now - call->since > timeout ? call_queue_pending(broker, call) : NULL;
    return !open || problem_set(problem, "call #%" PRId64 " of %s (%s) did not end within %g s at tick %" PRId64,
                                open->id, broker_name(broker, open->agent), open->function, timeout, broker->tick);
}

void call_queue_release(call_queue_t *self)
{
    free(self->items);
}
