#include "environment/goal_game.h"

content_t goal_game_metrics(const goal_game_t *self, arena_t *arena)
{
    goal_game_metrics_t *metrics = ARENA_NEW(arena, goal_game_metrics_t, 1);
    metrics->teams.items = ARENA_NEW(arena, goal_game_tally_t, self->state.tallies.count);
    metrics->teams.count = self->state.tallies.count;
    metrics->teams.names = ARENA_NEW(arena, const char *, metrics->teams.count);
    for (size_t i = 0; i < metrics->teams.count; i++) {
        goal_game_tally_t *tally = &metrics->teams.items[i];
        *tally = self->state.tallies.items[i];
        tally->has_fallen = tally->has_heals = tally->has_revivals = true;
        metrics->teams.names[i] = self->teams[i].name;
        metrics->deliveries += tally->deliveries;
        metrics->roams += tally->roams;
        metrics->auctions += tally->auctions;
        metrics->deaths += tally->deaths;
        metrics->respawns += tally->respawns;
        metrics->fallen += tally->fallen;
        metrics->heals += tally->heals;
        metrics->revivals += tally->revivals;
    }
    return goal_game_metrics_content(metrics);
}
