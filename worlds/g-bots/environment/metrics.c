#include "environment/metrics.h"

const episode_metrics_t *episode_metrics(const episode_t *self, arena_t *arena)
{
    episode_metrics_t *metrics = ARENA_NEW(arena, episode_metrics_t, 1);
    *metrics = (episode_metrics_t){
        .winner = self->state.result.winner,
        .draw = self->state.has_result && !self->state.result.winner,
        .bots = {ARENA_NEW(arena, episode_tally_t, self->bot_count), self->bot_count, episode_bot_names(self, arena)}};
    for (size_t i = 0; i < self->bot_count; i++) {
        const episode_tally_t *tally = &self->bots[i].state->tally;
        metrics->bots.items[i] = *tally;
        metrics->throws += tally->throws;
        metrics->hits += tally->hits;
        metrics->launches += tally->launches;
        metrics->crossings += tally->crossings;
        metrics->ejections += tally->ejections;
    }
    return metrics;
}
