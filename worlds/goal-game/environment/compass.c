#include "environment/goal_game.h"

#include <muster/vec2.h>

/* The cosine of the widest angle between a heading and an edge that follows it. */
#define LEAST_ALIGNMENT 0.5

static const vec2_t headings[COMPASS_HEADINGS] = {{1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
                                                  {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2}};

/* As seen from above, with z up. On a grid the rows run down the picture, and in an OBJ file y is up. */
static vec3_t from_above(const goal_game_t *self, vec3_t from, vec3_t to)
{
    vec3_t offset = {to.x - from.x, to.y - from.y, to.z - from.z};
    return graph_is_grid(self->graph) ? (vec3_t){offset.x, -offset.y, 0} : (vec3_t){offset.x, -offset.z, offset.y};
}

vec3_t goal_game_turn_for(const goal_game_t *self, size_t team, vec3_t from, vec3_t to)
{
    vec3_t inwards = from_above(self, graph_position(self->graph, self->teams[team].start), self->centre);
    vec2_t ahead =
        fabs(inwards.x) >= fabs(inwards.y) ? (vec2_t){inwards.x < 0 ? -1 : 1, 0} : (vec2_t){0, inwards.y < 0 ? -1 : 1};
    vec3_t offset = from_above(self, from, to);
    vec2_t flat = {offset.x, offset.y};
    return (vec3_t){vec2_dot(ahead, flat), vec2_cross(ahead, flat), offset.z};
}

static double alignment(const goal_game_t *self, size_t team, waypoint_t from, waypoint_t to, size_t heading)
{
    vec3_t edge = goal_game_turn_for(self, team, graph_position(self->graph, from), graph_position(self->graph, to));
    return vec2_dot(vec2_unit((vec2_t){edge.x, edge.y}), headings[heading]);
}

bool goal_game_find_edge(const goal_game_t *self, size_t team, waypoint_t from, size_t heading, waypoint_t *out)
{
    size_t count = 0;
    const uint32_t *neighbours = graph_neighbours(self->graph, from, &count);
    double best = LEAST_ALIGNMENT;
    for (size_t i = 0; i < count; i++) {
        double own = alignment(self, team, from, neighbours[i], heading);
        if (own > best) {
            best = own;
            *out = neighbours[i];
        }
    }
    return best > LEAST_ALIGNMENT;
}

/* On an edge that runs across the heading, a soldier first goes to the nearer end. */
move_t goal_game_follow_heading(const goal_game_t *self, size_t soldier, size_t heading, waypoint_t *route)
{
    place_t place = self->state.soldiers.items[soldier].place;
    size_t team = self->soldiers[soldier].team;
    double onwards = alignment(self, team, place.from, place.to, heading);
    route[0] = onwards > LEAST_ALIGNMENT    ? place.to
               : onwards < -LEAST_ALIGNMENT ? place.from
                                            : goal_game_nearer_end(self, place);
    double reach =
        route[0] == place.from ? place.along : graph_distance(self->graph, place.from, place.to) - place.along;
    size_t count = 1;
    while (count < GOAL_GAME_MAX_ROUTE && reach < self->settings->speed / self->tick_rate &&
           goal_game_find_edge(self, team, route[count - 1], heading, &route[count])) {
        reach += graph_distance(self->graph, route[count - 1], route[count]);
        count++;
    }
    return (move_t){.route = {route, count}};
}
