#include "environment/goal_game.h"

#include <string.h>

static bool check_count(const char *what, size_t saved, size_t wanted, problem_t *problem)
{
    return saved == wanted || problem_set(problem, "has %zu %s, but the scenario has %zu", saved, what, wanted);
}

static bool revives_for(const goal_game_t *self, size_t goal, size_t team)
{
    return goal < self->state.goals.count && (size_t)self->state.goals.items[goal].team == team &&
           (self->sites[goal].type == GOAL_TYPE_SPAWN || self->sites[goal].type == GOAL_TYPE_REVIVE);
}

/* What waits for the coming step must be what the game would have accepted. */
static bool check_queued_actions(const goal_game_t *self, size_t soldier, problem_t *problem)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if ((body->has_move || body->has_claim || body->has_attack) && !goal_game_is_active(body)) {
        return problem_set(problem, "acts while dead or down");
    }
    if (body->has_attack && (size_t)body->attack >= self->state.soldiers.count) {
        return problem_set(problem, "attacks nobody");
    }
    if (body->has_revived_by && (body->health > 0 || body->down ||
                                 !revives_for(self, (size_t)body->revived_by, self->soldiers[soldier].team))) {
        return problem_set(problem, "no spawn could have called it back");
    }
    return (!body->has_move || goal_game_check_route(self, body->place, &body->move, problem)) &&
           (!body->has_claim || goal_game_check_claim(self, soldier, (size_t)body->claim.goal, problem));
}

static bool check_state(const goal_game_t *self, const goal_game_state_t *state, problem_t *problem)
{
    const goal_game_state_t *own = &self->state;
    if (!check_count("soldiers", state->soldiers.count, own->soldiers.count, problem) ||
        !check_count("spawns", state->spawns_down.count, own->spawns_down.count, problem) ||
        !check_count("goals", state->goals.count, own->goals.count, problem) ||
        !check_count("teams", state->tallies.count, own->tallies.count, problem) ||
        !goal_game_audit_state(self, state, problem)) {
        return false;
    }
    goal_game_t trial = *self;
    trial.state = *state;
    for (size_t i = 0; i < state->soldiers.count; i++) {
        if (!check_queued_actions(&trial, i, problem)) {
            return problem_prefix(problem, "%s: ", self->soldiers[i].name);
        }
    }
    return true;
}

bool goal_game_load(goal_game_t *self, const goal_game_state_t *state, problem_t *problem)
{
    if (!check_state(self, state, problem)) {
        return false;
    }
    goal_game_state_t *own = &self->state;
    memmove(own->spawns_down.items, state->spawns_down.items, own->spawns_down.count * sizeof *own->spawns_down.items);
    memmove(own->goals.items, state->goals.items, own->goals.count * sizeof *own->goals.items);
    memmove(own->tallies.items, state->tallies.items, own->tallies.count * sizeof *own->tallies.items);
    for (size_t i = 0; i < own->soldiers.count; i++) {
        goal_game_soldier_t body = state->soldiers.items[i];
        own->soldiers.items[i] = body;
        if (body.has_move) {
            goal_game_queue_move(self, i, &body.move);
        }
        if (body.has_claim) {
            goal_game_queue_claim(self, i, body.claim);
        }
        self->before[i] = own->soldiers.items[i];
    }
    return true;
}
