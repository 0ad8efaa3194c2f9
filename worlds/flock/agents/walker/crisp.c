#include "agents/walker/crisp.h"

flock_steering_t steer_crisply(const flock_crisp_rules_t *rules, const flock_outlook_t *outlook)
{
    bool on_the_left = false;
    bool on_the_right = false;
    for (size_t i = 0; i < outlook->neighbours.count; i++) {
        on_the_left |= outlook->neighbours.items[i].angle > rules->dead_ahead;
        on_the_right |= outlook->neighbours.items[i].angle < -rules->dead_ahead;
    }
    if (on_the_left && on_the_right) {
        return (flock_steering_t){.turn = 0, .pace = 0};
    }
    if (on_the_right) {
        return (flock_steering_t){.turn = rules->turn, .pace = 1};
    }
    bool on_the_left_or_dead_ahead = outlook->neighbours.count > 0;
    return (flock_steering_t){.turn = on_the_left_or_dead_ahead ? -rules->turn : 0, .pace = 1};
}
