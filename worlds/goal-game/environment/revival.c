#include "environment/goal_game.h"

#include <inttypes.h>
#include <muster/ticks.h>

int64_t goal_game_next_wave(const goal_game_t *self, size_t goal)
{
    int64_t period = ticks_nearest(self->settings->goals.items[goal].respawn_s, self->tick_rate);
    return self->state.goals.items[goal].last_wave + period;
}

/* NULL when the spawn can revive the soldier. */
static const char *revival_refusal(const goal_game_t *self, size_t spawn, size_t soldier)
{
    if (soldier == NOBODY || self->soldiers[soldier].team != self->spawns[spawn].team) {
        return "is no soldier of your team";
    }
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if (body->down) {
        return "is down until it is restarted";
    }
    return body->health > 0 ? "is alive" : NULL;
}

void goal_game_answer_casualties(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message)
{
    casualties_t casualties = {.dead.items = ARENA_NEW(call->scratch, const char *, self->state.soldiers.count),
                               .next_wave = goal_game_next_wave(self, self->spawns[spawn].spawn_goal)};
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (!revival_refusal(self, spawn, i)) {
            casualties.dead.items[casualties.dead.count++] = self->soldiers[i].name;
        }
    }
    world_reply(call, message, MUSTER_INFORM, casualties_content(&casualties));
}

/* If several waves name one soldier in one tick, the spawn goal that the scenario lists first revives it. */
static void mark_for_revival(goal_game_soldier_t *body, int64_t spawn_goal)
{
    if (!body->has_revived_by || spawn_goal < body->revived_by) {
        body->has_revived_by = true;
        body->revived_by = spawn_goal;
    }
}

void goal_game_handle_revival(goal_game_t *self, world_call_t *call, size_t spawn, const message_t *message)
{
    const revival_t *revival = as_revival(message);
    size_t spawn_goal = self->spawns[spawn].spawn_goal;
    if (call->tick < goal_game_next_wave(self, spawn_goal)) {
        world_refuse(call, message, "too soon: the next wave is at tick %" PRId64,
                     goal_game_next_wave(self, spawn_goal));
        return;
    }
    size_t *named = ARENA_NEW(call->scratch, size_t, revival->soldiers.count);
    for (size_t i = 0; i < revival->soldiers.count; i++) {
        named[i] = goal_game_find_soldier(self, revival->soldiers.items[i]);
        const char *reason = revival_refusal(self, spawn, named[i]);
        if (reason) {
            world_refuse(call, message, "%s %s", revival->soldiers.items[i], reason);
            return;
        }
    }
    for (size_t i = 0; i < revival->soldiers.count; i++) {
        mark_for_revival(&self->state.soldiers.items[named[i]], (int64_t)spawn_goal);
    }
    self->state.goals.items[spawn_goal].last_wave = call->tick;
    world_reply(call, message, MUSTER_AGREE, message->content);
}

void goal_game_revive(goal_game_t *self, random_t *random)
{
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        goal_game_soldier_t *body = &self->state.soldiers.items[i];
        if (body->has_revived_by && goal_game_is_for_medics(self, (size_t)body->revived_by)) {
            body->has_revived_by = false;
            body->health = self->settings->care.revive_to * self->settings->health;
            GOAL_GAME_COUNT(goal_game_tally_of(self, i), revivals);
        } else if (body->has_revived_by) {
            goal_game_place_soldier(self, i, self->sites[body->revived_by].at, random);
            goal_game_tally_of(self, i)->respawns++;
        }
    }
}
