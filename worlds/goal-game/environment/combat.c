#include "environment/goal_game.h"

const char *goal_game_attack_refusal(const goal_game_t *self, size_t soldier, size_t target)
{
    const combat_settings_t *combat = &self->settings->combat;
    if (!combat->enabled) {
        return "this game has no combat";
    }
    if (self->soldiers[soldier].medic) {
        return "a medic is unarmed";
    }
    if (target >= self->state.soldiers.count || self->soldiers[target].team == self->soldiers[soldier].team) {
        return "that is no enemy";
    }
    if (!goal_game_is_active(&self->state.soldiers.items[target])) {
        return "it is dead or down";
    }
    return goal_game_in_sight(self, soldier, target, combat->range) ? NULL : "it is out of range or out of sight";
}

void goal_game_queue_attack(goal_game_t *self, size_t soldier, size_t target)
{
    self->state.soldiers.items[soldier].has_attack = true;
    self->state.soldiers.items[soldier].attack = (int64_t)target;
}

void goal_game_handle_attack(goal_game_t *self, world_call_t *call, size_t soldier, const message_t *message)
{
    const char *name = as_attack(message)->target;
    size_t target = goal_game_find_soldier(self, name);
    const char *refusal = goal_game_attack_refusal(self, soldier, target);
    if (refusal) {
        world_refuse(call, message, "you cannot attack %s: %s", name, refusal);
        return;
    }
    goal_game_queue_attack(self, soldier, target);
}

/* An attack is checked again, since its target may have gone down or a setting changed since it was queued. */
static size_t *count_attackers(goal_game_t *self, arena_t *scratch)
{
    size_t *attackers = ARENA_NEW(scratch, size_t, self->state.soldiers.count);
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        goal_game_soldier_t *body = &self->state.soldiers.items[i];
        if (body->has_attack && !goal_game_attack_refusal(self, i, (size_t)body->attack)) {
            attackers[body->attack]++;
        }
        body->has_attack = false;
    }
    return attackers;
}

void goal_game_apply_attacks(goal_game_t *self, arena_t *scratch)
{
    const size_t *attackers = count_attackers(self, scratch);
    double damage = self->settings->combat.damage_per_s / self->tick_rate;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        if (attackers[i] == 0) {
            continue;
        }
        goal_game_hurt(self, i, damage * (double)attackers[i]);
        if (self->state.soldiers.items[i].health <= 0) {
            GOAL_GAME_COUNT(goal_game_tally_of(self, i), fallen);
        }
    }
}
