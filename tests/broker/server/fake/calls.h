/* The outside calls of one fake process, or of the loader. Each takes a random time, and no thread. */
#pragma once

#include "broker/core/call_queue.h"
#include "timeline.h"

enum { FAKE_CALLS_MAX = 256 };

/* A zeroed one is ready. */
typedef struct {
    struct fake_call {
        int64_t id;
        ticket_t ticket;
        double due; /* when its outcome is next sent; HUGE_VAL once it has been */
    } items[FAKE_CALLS_MAX];
    size_t count;
} fake_calls_t;

void fake_calls_start(fake_calls_t *self, timeline_t *time, int64_t id, const char *ticket);
void fake_calls_settle(fake_calls_t *self, const char *ticket);
double fake_calls_due(const fake_calls_t *self);

/* Hands over the outcomes that are due. */
void fake_calls_offer(fake_calls_t *self, double now, bool (*take)(void *, int64_t id, bytes_t outcome), void *taker);

/* Appends the outcome that such a call has. It depends on the ticket, so the outcome of another call shows. */
void fake_outcome(int64_t id, const char *ticket, buffer_t *out);
