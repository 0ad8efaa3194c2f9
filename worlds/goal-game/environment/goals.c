#include "environment/goal_game.h"

#include <string.h>

bool goal_game_check_claim(const goal_game_t *self, size_t soldier, size_t goal, problem_t *problem)
{
    if (goal >= self->state.goals.count) {
        return problem_set(problem, "there is no such goal");
    }
    size_t team = (size_t)self->state.goals.items[goal].team;
    if (team != self->soldiers[soldier].team) {
        return problem_set(problem, "%s is a goal of team %s", self->sites[goal].name, self->teams[team].name);
    }
    const char *name = self->sites[goal].name;
    if (self->sites[goal].type == GOAL_TYPE_SPAWN) {
        return problem_set(problem, "%s is a goal for a spawn", name);
    }
    if (goal_game_is_for_medics(self, goal) != self->soldiers[soldier].medic) {
        return problem_set(problem, "%s is a goal for a %s", name,
                           self->soldiers[soldier].medic ? SOLDIER_ROLE : MEDIC_ROLE);
    }
    return !goal_game_is_dormant(self, goal) || problem_set(problem, "%s has no patient now", name);
}

void goal_game_queue_claim(goal_game_t *self, size_t soldier, goal_game_claim_note_t claim)
{
    if (claim.conversation) {
        char *kept = self->soldiers[soldier].conversation;
        size_t length = strnlen(claim.conversation, GOAL_GAME_MAX_CONVERSATION);
        memmove(kept, claim.conversation, length);
        kept[length] = '\0';
        claim.conversation = kept;
    }
    self->state.soldiers.items[soldier].has_claim = true;
    self->state.soldiers.items[soldier].claim = claim;
}

/* Removes the queued claim, and answers its message if it had one. Without a refusal it is agreed to. */
static void close_claim(goal_game_t *self, world_call_t *call, size_t soldier, const char *refusal)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    body->has_claim = false;
    if (!body->claim.has_message) {
        return;
    }
    message_t request = {
        .id = body->claim.message, .sender = self->soldiers[soldier].name, .conversation = body->claim.conversation};
    if (refusal) {
        world_refuse(call, &request, "%s", refusal);
    } else {
        world_reply(call, &request, MUSTER_AGREE, claim_content(&(claim_t){self->sites[body->claim.goal].name}));
    }
}

void goal_game_drop_claim(goal_game_t *self, world_call_t *call, size_t soldier, const char *reason)
{
    if (self->state.soldiers.items[soldier].has_claim) {
        close_claim(self, call, soldier, reason);
    }
}

void goal_game_claim(goal_game_t *self, world_call_t *call, size_t soldier, goal_game_claim_note_t claim)
{
    goal_game_drop_claim(self, call, soldier, "your later claim replaces this one");
    goal_game_queue_claim(self, soldier, claim);
}

void goal_game_handle_claim(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    size_t goal = goal_game_find_goal(self, as_claim(message)->goal);
    problem_t problem;
    if (!goal_game_check_claim(self, soldier, goal, &problem)) {
        world_refuse(call, message, "%s", problem.text);
        return;
    }
    goal_game_claim(
        self, call, soldier,
        (goal_game_claim_note_t){
            .goal = (int64_t)goal, .has_message = true, .message = message->id, .conversation = message->conversation});
}

void goal_game_handle_cancel(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    const char *name = as_claim(message)->goal;
    if (!body->has_goal || strcmp(self->sites[body->goal].name, name) != 0) {
        world_refuse(call, message, "you do not own %s", name);
        return;
    }
    goal_game_release_goal(self, soldier);
    world_reply(call, message, MUSTER_AGREE, message->content);
}

static void settle_claim(goal_game_t *self, world_call_t *call, size_t soldier)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    goal_game_goal_state_t *goal = &self->state.goals.items[body->claim.goal];
    if (goal->has_owner && goal->owner != (int64_t)soldier) {
        close_claim(self, call, soldier,
                    arena_format(call->scratch, "%s owns %s", self->soldiers[goal->owner].name,
                                 self->sites[body->claim.goal].name));
        return;
    }
    if (!goal->has_owner) {
        goal_game_release_goal(self, soldier);
        goal->has_owner = body->has_goal = true;
        goal->owner = (int64_t)soldier;
        body->goal = body->claim.goal;
    }
    close_claim(self, call, soldier, NULL);
}

void goal_game_settle_claims(goal_game_t *self, world_call_t *call)
{
    size_t *claimants = ARENA_NEW(call->scratch, size_t, self->state.soldiers.count);
    size_t count = 0;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (self->state.soldiers.items[i].has_claim) {
            claimants[count++] = i;
        }
    }
    while (count > 0) {
        size_t drawn = random_below(&call->random, count);
        settle_claim(self, call, claimants[drawn]);
        claimants[drawn] = claimants[--count];
    }
}

void goal_game_release_goal(goal_game_t *self, size_t soldier)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if (!body->has_goal) {
        return;
    }
    goal_game_goal_state_t *goal = &self->state.goals.items[body->goal];
    if (body->carrying) {
        goal->has_at = true;
        goal->at = goal_game_nearer_end(self, body->place);
    }
    goal->has_owner = body->has_goal = body->carrying = false;
}

void goal_game_draw_roam_point(goal_game_t *self, size_t goal, random_t *random)
{
    goal_game_goal_state_t *state = &self->state.goals.items[goal];
    const team_t *team = &self->teams[state->team];
    /* The last waypoint replaces the present one, so one draw is uniform over the others. */
    waypoint_t drawn = team->reachable[random_below(random, team->reachable_count - 1)];
    state->at = drawn == state->at ? team->reachable[team->reachable_count - 1] : drawn;
}

/* Where the payload of a carry goal is bound. */
static waypoint_t destination_of(const goal_game_t *self, size_t goal)
{
    return self->state.goals.items[goal].returning ? self->sites[goal].at : self->sites[goal].to;
}

static void deliver(goal_game_t *self, size_t soldier, goal_game_goal_state_t *goal)
{
    goal_game_release_goal(self, soldier);
    goal_game_tally_of(self, soldier)->deliveries++;
    goal->returning = !goal->returning;
    goal->team = (goal->team + 1) % (int64_t)self->state.tallies.count;
}

void goal_game_pursue_goal(goal_game_t *self, size_t soldier, random_t *random)
{
    goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if (!body->has_goal || self->soldiers[soldier].medic || body->place.from != body->place.to) {
        return;
    }
    size_t number = (size_t)body->goal;
    goal_game_goal_state_t *goal = &self->state.goals.items[number];
    bool found = goal->has_at && goal->at == body->place.to;
    if (found && self->sites[number].type == GOAL_TYPE_ROAM) {
        goal_game_release_goal(self, soldier);
        goal_game_tally_of(self, soldier)->roams++;
        goal_game_draw_roam_point(self, number, random);
    } else if (found) {
        body->carrying = true;
        goal->has_at = false;
    }
    if (body->carrying && body->place.to == destination_of(self, number)) {
        deliver(self, soldier, goal);
    }
}

/* A spawn goal belongs to the first of its spawns that is up. */
static const char *owner_name(const goal_game_t *self, size_t goal)
{
    const goal_game_goal_state_t *state = &self->state.goals.items[goal];
    for (size_t i = 0; i < self->state.spawns_down.count; i++) {
        if (self->spawns[i].spawn_goal == goal && !self->state.spawns_down.items[i]) {
            return self->spawns[i].name;
        }
    }
    return state->has_owner ? self->soldiers[state->owner].name : NULL;
}

goal_t goal_game_describe_goal(const goal_game_t *self, size_t goal)
{
    const goal_game_goal_state_t *state = &self->state.goals.items[goal];
    const site_t *site = &self->sites[goal];
    return (goal_t){.name = site->name,
                    .type = site->type,
                    .team = self->teams[state->team].name,
                    .priority = self->settings->goals.items[goal].priority,
                    .target = state->has_at ? state->at : destination_of(self, goal),
                    .has_destination = site->type == GOAL_TYPE_CARRY && state->has_at,
                    .destination = destination_of(self, goal),
                    .owner = owner_name(self, goal),
                    .patient = state->has_patient ? self->soldiers[state->patient].name : NULL};
}
