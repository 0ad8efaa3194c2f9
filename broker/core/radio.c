#include "broker/core/radio.h"

#include "broker/core/partitions.h"

#include <muster/alloc.h>
#include <stdlib.h>

int64_t radio_delay(broker_t *self, int64_t id, size_t sender, size_t receiver)
{
    const scenario_t *scenario = self->plan->scenario;
    if (sender == receiver) {
        return 0;
    }
    if (scenario->radio.loss == 0 && scenario->radio.jitter_ticks == 0) {
        return partitions_separate(self, sender, receiver) ? RADIO_LOST : scenario->radio.delay_ticks;
    }
    random_t random = {.key = random_key(scenario->seed, "environment.radio", id, (int64_t)receiver)};
    if (random_unit(&random) < scenario->radio.loss || partitions_separate(self, sender, receiver)) {
        return RADIO_LOST;
    }
    return scenario->radio.delay_ticks + (int64_t)random_below(&random, (uint64_t)scenario->radio.jitter_ticks + 1);
}

/* The order in which they were sent. */
static int compare_sent(const void *a, const void *b)
{
    const delayed_t *first = a;
    const delayed_t *second = b;
    return first->id != second->id ? (first->id < second->id ? -1 : 1)
                                   : (first->receiver > second->receiver) - (first->receiver < second->receiver);
}

static bool arrives_before(const delayed_t *a, const delayed_t *b)
{
    return a->due != b->due ? a->due < b->due : compare_sent(a, b) < 0;
}

static void push(broker_t *self, delayed_t delayed)
{
    size_t place = self->delayed_count++;
    for (; place > 0 && arrives_before(&delayed, &self->delayed[(place - 1) / 2]); place = (place - 1) / 2) {
        self->delayed[place] = self->delayed[(place - 1) / 2];
    }
    self->delayed[place] = delayed;
}

delayed_t radio_take_next(broker_t *self)
{
    delayed_t *heap = self->delayed;
    delayed_t next = heap[0];
    delayed_t last = heap[--self->delayed_count];
    size_t place = 0;
    for (size_t child = 1; child < self->delayed_count; place = child, child = 2 * child + 1) {
        child += child + 1 < self->delayed_count && arrives_before(&heap[child + 1], &heap[child]);
        if (!arrives_before(&heap[child], &last)) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = last;
    return next;
}

delayed_t *radio_take_for_removed(broker_t *self, size_t *count)
{
    const actor_t *actors = self->plan->roster.actors;
    delayed_t *taken = NULL;
    size_t capacity = 0;
    size_t before = self->delayed_count;
    *count = self->delayed_count = 0;
    for (size_t i = 0; i < before; i++) {
        delayed_t delayed = self->delayed[i];
        delayed.sender = delayed.sender != NOBODY && actors[delayed.sender].is_removed ? NOBODY : delayed.sender;
        if (actors[delayed.receiver].is_removed) {
            taken = alloc_reserve(taken, &capacity, *count + 1, sizeof *taken);
            taken[(*count)++] = delayed;
        } else {
            push(self, delayed);
        }
    }
    if (taken) {
        qsort(taken, *count, sizeof *taken, compare_sent);
    }
    return taken;
}

bool radio_hold(broker_t *self, int64_t due, size_t sender_index, size_t receiver, envelope_t *envelope)
{
    delayed_t delayed = {due, envelope->message.id, sender_index, receiver, envelope};
    if (delayed.sender != NOBODY) {
        broker_agent_t *sender = &self->agents[delayed.sender];
        if (sender->radio_count == RADIO_MAX_MESSAGES ||
            (size_t)sender->radio_bytes + delayed.envelope->size > RADIO_MAX_BYTES) {
            return false;
        }
        sender->radio_count++;
        sender->radio_bytes += delayed.envelope->size;
    }
    envelope_hold(delayed.envelope);
    self->delayed = alloc_reserve(self->delayed, &self->delayed_capacity, self->delayed_count + 1, sizeof delayed);
    push(self, delayed);
    return true;
}

void radio_release(broker_t *self, delayed_t delayed)
{
    if (delayed.sender != NOBODY) {
        self->agents[delayed.sender].radio_count--;
        self->agents[delayed.sender].radio_bytes -= delayed.envelope->size;
    }
    envelope_drop(delayed.envelope);
}
