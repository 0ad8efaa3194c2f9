#include "calls.h"

#include <stdio.h>

static struct fake_call *find(fake_calls_t *self, const char *ticket)
{
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->items[i].ticket.text, ticket) == 0) {
            return &self->items[i];
        }
    }
    return NULL;
}

void fake_calls_start(fake_calls_t *self, timeline_t *time, int64_t id, const char *ticket)
{
    struct fake_call *call = find(self, ticket);
    if (call) {
        call->due = call->due == HUGE_VAL ? time->now : call->due;
        return;
    }
    require(self->count < FAKE_CALLS_MAX, "calls are not being settled");
    call = &self->items[self->count++];
    *call = (struct fake_call){id, .due = time->now + time->call_seconds + 5 * timeline_delay(time)};
    snprintf(call->ticket.text, sizeof call->ticket.text, "%s", ticket);
    time->calls_run++;
}

void fake_calls_settle(fake_calls_t *self, const char *ticket)
{
    struct fake_call *call = find(self, ticket);
    if (call) {
        *call = self->items[--self->count];
    }
}

double fake_calls_due(const fake_calls_t *self)
{
    double due = HUGE_VAL;
    for (size_t i = 0; i < self->count; i++) {
        due = fmin(due, self->items[i].due);
    }
    return due;
}

void fake_calls_offer(fake_calls_t *self, double now, bool (*take)(void *, int64_t id, bytes_t outcome), void *taker)
{
    for (struct fake_call *call = self->items; call < self->items + self->count; call++) {
        if (call->due <= now) {
            buffer_t outcome = {0};
            call->due = HUGE_VAL;
            fake_outcome(call->id, call->ticket.text, &outcome);
            take(taker, call->id, buffer_bytes(&outcome));
            buffer_release(&outcome);
        }
    }
}

void fake_outcome(int64_t id, const char *ticket, buffer_t *out)
{
    bool fails = ticket[0] < '4';
    outcome_encode(out, &(wire_outcome_t){id, ticket, !fails, value_string(ticket), .text = fails ? ticket : NULL});
}
