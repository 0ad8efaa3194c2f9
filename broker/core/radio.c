#include "broker/core/radio.h"

#include <muster/alloc.h>

static bool is_isolated(const partition_t *partition, const actor_t *agent)
{
    for (size_t i = 0; i < partition->isolate.count; i++) {
        if (agent_answers_to(agent, partition->isolate.items[i])) {
            return true;
        }
    }
    return false;
}

static bool are_partitioned(const broker_t *self, size_t a, size_t b)
{
    const radio_t *radio = &self->plan->scenario->radio;
    const actor_t *actors = self->plan->roster.actors;
    for (size_t i = 0; i < radio->partitions.count; i++) {
        const partition_t *partition = &radio->partitions.items[i];
        bool lasts = self->tick >= partition->from && (!partition->has_until || self->tick < partition->until);
        if (lasts && is_isolated(partition, &actors[a]) != is_isolated(partition, &actors[b])) {
            return true;
        }
    }
    return false;
}

int64_t radio_delay(const broker_t *self, int64_t id, size_t sender, size_t receiver)
{
    const scenario_t *scenario = self->plan->scenario;
    if (sender == receiver) {
        return 0;
    }
    if (scenario->radio.loss == 0 && scenario->radio.jitter_ticks == 0) {
        return are_partitioned(self, sender, receiver) ? RADIO_LOST : scenario->radio.delay_ticks;
    }
    random_t random = {.key = random_key(scenario->seed, "environment.radio", id, (int64_t)receiver)};
    if (random_unit(&random) < scenario->radio.loss || are_partitioned(self, sender, receiver)) {
        return RADIO_LOST;
    }
    return scenario->radio.delay_ticks + (int64_t)random_below(&random, (uint64_t)scenario->radio.jitter_ticks + 1);
}

bool radio_hold(broker_t *self, delayed_t delayed)
{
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
    self->delayed[self->delayed_count++] = delayed;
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
