#include "agents/walker/fuzzy.h"

typedef struct {
    double danger;
    double turn; /* away from it */
} threat_t;

static double view_distance(const rule_base_t *rules, double angle)
{
    weighted_mean_t view = {0};
    for (size_t i = 0; i < rules->view_count; i++) {
        weighted_mean_add(&view, rules->views[i].view, membership_degree(rules->views[i].angle, angle));
    }
    return weighted_mean_result(view);
}

static threat_t assess(const rule_base_t *rules, flock_neighbour_t neighbour)
{
    double angle = fabs(neighbour.angle);
    if (neighbour.distance > view_distance(rules, angle)) {
        return (threat_t){0};
    }
    weighted_mean_t danger = {0};
    weighted_mean_t turn = {0};
    for (size_t i = 0; i < rules->avoidance_count; i++) {
        const avoidance_rule_t *rule = &rules->avoidances[i];
        double by_distance = membership_degree(rule->distance, neighbour.distance);
        double by_angle = membership_degree(rule->angle, angle);
        double strength = by_distance < by_angle ? by_distance : by_angle;
        weighted_mean_add(&danger, rule->danger, strength);
        weighted_mean_add(&turn, rule->turn, strength);
    }
    return (threat_t){weighted_mean_result(danger),
                      neighbour.angle < 0 ? weighted_mean_result(turn) : -weighted_mean_result(turn)};
}

flock_steering_t steer_fuzzily(const rule_base_t *rules, const flock_outlook_t *outlook)
{
    threat_t critical = {0};
    for (size_t i = 0; i < outlook->neighbours.count; i++) {
        threat_t threat = assess(rules, outlook->neighbours.items[i]);
        if (threat.danger > critical.danger) {
            critical = threat;
        }
    }
    double turn = (double)lround(critical.turn / rules->turn_step) * rules->turn_step;
    return (flock_steering_t){.turn = fabs(turn) > 180 ? 180 : turn, .pace = 1};
}
