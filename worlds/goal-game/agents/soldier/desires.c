#include "agents/soldier/desires.h"

#include "agents/soldier/navigator.h"

#include <string.h>

bool soldier_is_free_for(const soldier_memory_t *self, int64_t priority)
{
    return self->beliefs.health > 0 && (!self->intention.has_priority || self->intention.priority < priority) &&
           (!self->has_claim || self->claim.priority < priority);
}

static double fatigue_over(const goal_game_settings_t *settings, double metres)
{
    return metres * (settings->fatigue_per_m + settings->fatigue_per_s / settings->speed);
}

const char *soldier_objection(const muster_turn_t *turn, const goal_t *goal, double *distance)
{
    const soldier_memory_t *self = turn->memory;
    if (!soldier_pursues(goal->type) || !turn->config->team || strcmp(goal->team, turn->config->team) != 0) {
        return "that is no goal for me";
    }
    if (!soldier_is_free_for(self, goal->priority)) {
        return self->beliefs.health > 0 ? "I am busy" : "I am dead";
    }
    *distance = navigator_distance(turn->cache, self->beliefs.place, goal->target);
    double trip = *distance;
    if (goal->has_destination) {
        trip += navigator_distance(turn->cache, (place_t){goal->target, goal->target, 0}, goal->destination);
    }
    if (!isfinite(trip)) {
        return "I know no way there";
    }
    return fatigue_over(turn->config->settings, trip) < self->beliefs.health ? NULL : "I am too weak for the trip";
}

const goal_t *soldier_choose_goal(const muster_turn_t *turn, const goals_t *goals)
{
    const goal_t *best = NULL;
    double best_distance = INFINITY;
    for (size_t i = 0; i < goals->goals.count; i++) {
        const goal_t *goal = &goals->goals.items[i];
        double distance = 0;
        if (goal->owner || (best && goal->priority < best->priority) || soldier_objection(turn, goal, &distance)) {
            continue;
        }
        if (!best || goal->priority > best->priority || distance < best_distance) {
            best = goal;
            best_distance = distance;
        }
    }
    return best;
}
