#include "broker/core/radio.h"

#include "broker/core/match.h"
#include "broker/core/partitions.h"
#include "common/alloc.h"

#include <stdlib.h>
#include <string.h>

int64_t radio_delay(broker_t *self, int64_t id, size_t sender, size_t receiver)
{
    const scenario_t *scenario = self->plan->scenario;
    if (sender == receiver) {
        return 0;
    }
    if (match_separates(self->plan, sender, receiver)) {
        return RADIO_LOST;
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

static void append(delayed_list_t *self, delayed_t delayed)
{
    self->items = alloc_reserve(self->items, &self->capacity, self->count + 1, sizeof delayed);
    self->items[self->count++] = delayed;
}

/* An agent's incoming messages are a binary heap, with one of the first to be due at its top. */
static void push(delayed_list_t *heap, delayed_t delayed)
{
    size_t place = heap->count;
    append(heap, delayed);
    for (; place > 0 && delayed.due < heap->items[(place - 1) / 2].due; place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = delayed;
}

static delayed_t pop(delayed_list_t *heap)
{
    delayed_t *items = heap->items;
    delayed_t top = items[0];
    delayed_t last = items[--heap->count];
    size_t place = 0;
    for (size_t child = 1; child < heap->count; place = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && items[child + 1].due < items[child].due;
        if (items[child].due >= last.due) {
            break;
        }
        items[place] = items[child];
    }
    items[place] = last;
    return top;
}

bool radio_hold(broker_t *self, int64_t due, size_t sender_index, size_t receiver, envelope_t *envelope)
{
    if (sender_index != NOBODY) {
        broker_agent_t *sender = &self->agents[sender_index];
        if (sender->radio_count == RADIO_MAX_MESSAGES ||
            (size_t)sender->radio_bytes + envelope->size > RADIO_MAX_BYTES) {
            return false;
        }
        sender->radio_count++;
        sender->radio_bytes += envelope->size;
    }
    if (receiver >= self->incoming_capacity) {
        self->incoming =
            alloc_reserve_zeroed(self->incoming, &self->incoming_capacity, receiver + 1, sizeof *self->incoming);
        timers_grow(&self->arrivals, self->incoming_capacity);
    }
    push(&self->incoming[receiver],
         (delayed_t){due, envelope->message.id, sender_index, receiver, envelope_hold(envelope)});
    timers_note(&self->arrivals, receiver, due);
    self->delayed_count++;
    return true;
}

delayed_list_t radio_incoming(const broker_t *self, size_t receiver)
{
    return receiver < self->incoming_capacity ? self->incoming[receiver] : (delayed_list_t){0};
}

/* A name is never used again. */
bool radio_has_sender(const broker_t *self, const delayed_t *delayed)
{
    return delayed->sender != NOBODY && !self->plan->roster.actors[delayed->sender].is_removed &&
           strcmp(broker_name(self, delayed->sender), delayed->envelope->message.sender) == 0;
}

static void take_from(broker_t *self, size_t receiver, int64_t tick, delayed_list_t *taken)
{
    delayed_list_t *heap = &self->incoming[receiver];
    while (heap->count > 0 && heap->items->due <= tick) {
        append(taken, pop(heap));
    }
    if (heap->count > 0) {
        timers_note(&self->arrivals, receiver, heap->items->due);
    } else {
        free(heap->items);
        *heap = (delayed_list_t){0};
    }
}

static delayed_list_t take(broker_t *self, const agent_list_t *receivers, int64_t tick)
{
    delayed_list_t taken = {0};
    for (size_t i = 0; i < receivers->count; i++) {
        if (receivers->items[i] < self->incoming_capacity) {
            take_from(self, receivers->items[i], tick, &taken);
        }
    }
    if (taken.count > 0) {
        qsort(taken.items, taken.count, sizeof *taken.items, compare_sent);
    }
    self->delayed_count -= taken.count;
    return taken;
}

delayed_list_t radio_take_due(broker_t *self)
{
    timers_take(&self->arrivals, self->tick, &self->due);
    return take(self, &self->due, self->tick);
}

delayed_list_t radio_take_for_removed(broker_t *self)
{
    return take(self, &self->removed, INT64_MAX);
}

void radio_release(broker_t *self, delayed_list_t taken)
{
    for (size_t i = 0; i < taken.count; i++) {
        const delayed_t *delayed = &taken.items[i];
        if (radio_has_sender(self, delayed)) {
            self->agents[delayed->sender].radio_count--;
            self->agents[delayed->sender].radio_bytes -= delayed->envelope->size;
        }
        envelope_drop(delayed->envelope);
    }
    free(taken.items);
}

void radio_close(broker_t *self)
{
    for (size_t i = 0; i < self->incoming_capacity; i++) {
        for (size_t j = 0; j < self->incoming[i].count; j++) {
            envelope_drop(self->incoming[i].items[j].envelope);
        }
        free(self->incoming[i].items);
    }
    free(self->incoming);
    timers_release(&self->arrivals);
}
