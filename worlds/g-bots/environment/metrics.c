#include "environment/gbots.h"

content_t gbots_metrics(const gbots_t *self, arena_t *arena)
{
    gbots_metrics_t *metrics = ARENA_NEW(arena, gbots_metrics_t, 1);
    *metrics = (gbots_metrics_t){
        .winner = self->state.result.winner,
        .draw = self->state.has_result && !self->state.result.winner,
        .bots = {ARENA_NEW(arena, gbots_tally_t, self->bot_count), self->bot_count, gbots_bot_names(self, arena)},
        .lives = {ARENA_NEW(arena, int64_t, self->bot_count), self->bot_count, gbots_bot_names(self, arena)}};
    for (size_t i = 0; i < self->bot_count; i++) {
        const gbots_tally_t *tally = &self->bots[i].state->tally;
        metrics->bots.items[i] = *tally;
        metrics->lives.items[i] = gbots_lives(self, &self->bots[i]);
        metrics->throws += tally->throws;
        metrics->hits += tally->hits;
        metrics->launches += tally->launches;
        metrics->crossings += tally->crossings;
        metrics->ejections += tally->ejections;
    }
    return gbots_metrics_content(metrics);
}
