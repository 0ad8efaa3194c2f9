#include "environment/goal_game.h"

/* In metres, above the rounding of the largest coordinate that a map may have. */
#define TOLERANCE 1e-6

static bool can_reach(const goal_game_t *self, size_t team, waypoint_t waypoint)
{
    return graph_has(self->graph, waypoint) && graph_connected(self->graph, self->teams[team].start, waypoint);
}

static bool is_on_graph(const goal_game_t *self, size_t team, place_t place)
{
    return can_reach(self, team, place.from) && can_reach(self, team, place.to) &&
           (place.from == place.to || graph_adjacent(self->graph, place.from, place.to)) && place.along >= 0 &&
           place.along <= graph_distance(self->graph, place.from, place.to);
}

static bool audit_soldier(const goal_game_t *self, const goal_game_state_t *state, size_t soldier, problem_t *problem)
{
    const goal_game_soldier_t *body = &state->soldiers.items[soldier];
    const unit_t *unit = &self->soldiers[soldier];
    if (!is_on_graph(self, unit->team, body->place)) {
        return problem_set(problem, "%s has left the graph", unit->name);
    }
    if (!(body->health >= 0 && body->health <= self->settings->health)) {
        return problem_set(problem, "%s has a health of %g", unit->name, body->health);
    }
    if (!body->has_goal) {
        return !body->carrying || problem_set(problem, "%s carries a payload without a goal", unit->name);
    }
    size_t goal = (size_t)body->goal;
    if (goal >= state->goals.count || self->sites[goal].type == GOAL_TYPE_SPAWN ||
        (size_t)state->goals.items[goal].team != unit->team) {
        return problem_set(problem, "%s holds a goal that is not for the soldiers of its team", unit->name);
    }
    if (goal_game_is_for_medics(self, goal) != unit->medic || (unit->medic && !state->goals.items[goal].has_patient)) {
        return problem_set(problem, "%s holds a goal that is not for its role", unit->name);
    }
    return (body->health > 0 && !body->down) ||
           problem_set(problem, "%s is dead or down, and holds a goal", unit->name);
}

static bool audit_owner(const goal_game_t *self, const goal_game_state_t *state, size_t number, problem_t *problem)
{
    const goal_game_goal_state_t *goal = &state->goals.items[number];
    size_t holders = 0;
    int64_t holder = 0;
    for (size_t i = 0; i < state->soldiers.count; i++) {
        if (state->soldiers.items[i].has_goal && (size_t)state->soldiers.items[i].goal == number) {
            holders++;
            holder = (int64_t)i;
        }
    }
    if (holders > 1) {
        return problem_set(problem, "%s has %zu owners", self->sites[number].name, holders);
    }
    /* A soldier holds one goal by its type, so this also rules out two goals that name one owner. */
    return (goal->has_owner == (holders == 1) && (!goal->has_owner || goal->owner == holder)) ||
           problem_set(problem, "%s and the soldiers disagree about its owner", self->sites[number].name);
}

static bool audit_patient(const goal_game_t *self, const goal_game_state_t *state, size_t number, problem_t *problem)
{
    const goal_game_goal_state_t *goal = &state->goals.items[number];
    size_t patient = (size_t)goal->patient;
    return !goal->has_patient ||
           (goal_game_is_for_medics(self, number) && patient < state->soldiers.count &&
            self->soldiers[patient].team == (size_t)goal->team && !self->soldiers[patient].medic) ||
           problem_set(problem, "%s has a patient that it cannot have", self->sites[number].name);
}

static bool audit_site(const goal_game_t *self, const goal_game_state_t *state, size_t number, problem_t *problem)
{
    const goal_game_goal_state_t *goal = &state->goals.items[number];
    const site_t *site = &self->sites[number];
    if ((size_t)goal->team >= state->tallies.count ||
        (site->type != GOAL_TYPE_CARRY && goal->team != self->state.goals.items[number].team)) {
        return problem_set(problem, "%s is with the wrong team", site->name);
    }
    size_t carriers = 0;
    for (size_t i = 0; i < state->soldiers.count; i++) {
        carriers += state->soldiers.items[i].carrying && (size_t)state->soldiers.items[i].goal == number;
    }
    if (site->type != GOAL_TYPE_CARRY && (carriers > 0 || !goal->has_at)) {
        return problem_set(problem, "%s has no payload to be carried", site->name);
    }
    if (carriers + goal->has_at != 1) {
        return problem_set(problem, "the payload of %s is in %zu places", site->name, carriers + goal->has_at);
    }
    if (site->type == GOAL_TYPE_SPAWN && goal->at != site->at) {
        return problem_set(problem, "%s has moved", site->name);
    }
    return !goal->has_at || can_reach(self, (size_t)goal->team, goal->at) ||
           problem_set(problem, "%s is out of its team's reach", site->name);
}

bool goal_game_audit_state(const goal_game_t *self, const goal_game_state_t *state, problem_t *problem)
{
    for (size_t i = 0; i < state->soldiers.count; i++) {
        if (!audit_soldier(self, state, i, problem)) {
            return false;
        }
    }
    for (size_t i = 0; i < state->goals.count; i++) {
        if (!audit_owner(self, state, i, problem) || !audit_site(self, state, i, problem) ||
            !audit_patient(self, state, i, problem)) {
            return false;
        }
    }
    return true;
}

static vec3_t locate(const graph_t *graph, place_t place)
{
    double share = place.from == place.to ? 0 : place.along / graph_distance(graph, place.from, place.to);
    return vec3_between(graph_position(graph, place.from), graph_position(graph, place.to), share);
}

static bool audit_motion(const goal_game_t *self, size_t soldier, problem_t *problem)
{
    const goal_game_soldier_t *before = &self->before[soldier];
    const goal_game_soldier_t *after = &self->state.soldiers.items[soldier];
    const char *name = self->soldiers[soldier].name;
    double moved = vec3_distance(locate(self->graph, before->place), locate(self->graph, after->place));
    if (before->health > 0 && !before->down) {
        return moved <= self->settings->speed / self->tick_rate + TOLERANCE ||
               problem_set(problem, "%s has broken the speed limit, at %g m/s", name, moved * self->tick_rate);
    }
    if (before->has_revived_by && !before->down) {
        return true;
    }
    return (moved == 0 && after->health == before->health) ||
           problem_set(problem, "%s has moved or changed while dead or down", name);
}

bool goal_game_audit(const goal_game_t *self, problem_t *problem)
{
    bool sound = goal_game_audit_state(self, &self->state, problem);
    for (size_t i = 0; sound && i < self->state.soldiers.count; i++) {
        sound = audit_motion(self, i, problem);
    }
    return sound;
}
