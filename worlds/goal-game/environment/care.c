#include "environment/goal_game.h"

#include <muster/maths.h>

/* `below` is the share of full health under which a living soldier counts as hurt. */
static bool needs_care(const goal_game_t *self, size_t goal, size_t soldier, double below)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if (self->sites[goal].type == GOAL_TYPE_REVIVE) {
        return body->health <= 0 && !body->down && !body->has_revived_by;
    }
    return goal_game_is_active(body) && body->health < below * self->settings->health;
}

/* The goal's waypoint always counts, since a patient may lie far from both ends of a long edge. */
static bool is_at_hand(const goal_game_t *self, const goal_game_goal_state_t *goal)
{
    place_t place = self->state.soldiers.items[goal->owner].place;
    return (place.from == goal->at && place.to == goal->at) ||
           goal_game_in_sight(self, (size_t)goal->owner, (size_t)goal->patient, self->settings->care.range);
}

static void treat(goal_game_t *self, size_t goal, size_t patient)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[patient];
    if (self->sites[goal].type == GOAL_TYPE_REVIVE) {
        body->has_revived_by = true;
        body->revived_by = (int64_t)goal;
        return;
    }
    body->health = maths_min(body->health + self->settings->care.heal_per_s / self->tick_rate, self->settings->health);
    if (body->health >= self->settings->health) {
        GOAL_GAME_COUNT(goal_game_tally_of(self, patient), heals);
    }
}

static void attend(goal_game_t *self, size_t number)
{
    goal_game_goal_state_t *goal = &self->state.goals.items[number];
    size_t patient = (size_t)goal->patient;
    goal->at = goal_game_nearer_end(self, self->state.soldiers.items[patient].place);
    if (goal->has_owner && needs_care(self, number, patient, 1) && is_at_hand(self, goal)) {
        treat(self, number, patient);
    }
    if (!needs_care(self, number, patient, 1)) {
        goal->has_patient = false;
        if (goal->has_owner) {
            goal_game_release_goal(self, (size_t)goal->owner);
        }
    }
}

static bool is_a_patient(const goal_game_t *self, size_t soldier)
{
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if (self->state.goals.items[i].has_patient && (size_t)self->state.goals.items[i].patient == soldier) {
            return true;
        }
    }
    return false;
}

/* A medic is nobody's patient: a team's only medic would block the goal. */
static void admit_patient(goal_game_t *self, world_call_t *call, size_t number)
{
    goal_game_goal_state_t *goal = &self->state.goals.items[number];
    size_t *waiting = ARENA_NEW(call->scratch, size_t, self->state.soldiers.count);
    size_t count = 0;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (self->soldiers[i].team == (size_t)goal->team && !self->soldiers[i].medic &&
            needs_care(self, number, i, self->settings->care.heal_below) && !is_a_patient(self, i)) {
            waiting[count++] = i;
        }
    }
    if (count > 0) {
        goal->has_patient = true;
        goal->patient = (int64_t)waiting[random_below(&call->random, count)];
        goal->at = goal_game_nearer_end(self, self->state.soldiers.items[goal->patient].place);
    }
}

void goal_game_treat_patients(goal_game_t *self, world_call_t *call)
{
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if (self->state.goals.items[i].has_patient) {
            attend(self, i);
        }
    }
    for (size_t i = 0; i < self->state.goals.count; i++) {
        if (goal_game_is_for_medics(self, i) && !self->state.goals.items[i].has_patient) {
            admit_patient(self, call, i);
        }
    }
}
