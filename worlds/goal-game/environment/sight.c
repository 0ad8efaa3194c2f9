#include "environment/goal_game.h"

/* In metres, so that rounding cannot make a straight way look bent. */
#define STRAIGHT_SLACK 1e-6

static place_t reversed(const graph_t *graph, place_t place)
{
    return (place_t){place.to, place.from, graph_distance(graph, place.from, place.to) - place.along};
}

static bool share_an_edge(place_t a, place_t b)
{
    return (a.from == b.from && a.to == b.to) || (a.from == b.to && a.to == b.from);
}

/* Whether some way that leaves `a` and enters `b` by their first ends is no longer than `most`. */
static bool joins_within(const goal_game_t *self, place_t a, place_t b, double most)
{
    double left = most - a.along - b.along;
    path_t path;
    return graph_distance(self->graph, a.from, b.from) <= left && astar_find(self->astar, a.from, b.from, &path) &&
           path.length <= left;
}

bool goal_game_in_sight(const goal_game_t *self, size_t one, size_t other, double range)
{
    place_t a = self->state.soldiers.items[one < other ? one : other].place;
    place_t b = self->state.soldiers.items[one < other ? other : one].place;
    double distance = vec3_distance(goal_game_position(self, a), goal_game_position(self, b));
    if (distance > range) {
        return false;
    }
    double most = distance * self->settings->combat.sight_detour + STRAIGHT_SLACK;
    place_t a_back = reversed(self->graph, a);
    place_t b_back = reversed(self->graph, b);
    return share_an_edge(a, b) || joins_within(self, a, b, most) || joins_within(self, a_back, b, most) ||
           joins_within(self, a, b_back, most) || joins_within(self, a_back, b_back, most);
}
