#include "agents/spawn/spawn.h"

#include "concepts/spawn-memory.h"

static void learn_casualties(muster_turn_t *turn, const muster_message_t *message)
{
    spawn_memory_t *self = turn->memory;
    if (!message_is_from_environment(message)) {
        return;
    }
    self->beliefs = *as_casualties(message);
    if (self->beliefs.next_wave <= turn->tick) {
        revival_t wave = {.soldiers = {self->beliefs.dead.items, self->beliefs.dead.count}};
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, revival_content(&wave));
        self->intention.ask_at = turn->tick + 1;
    } else if (self->beliefs.next_wave < self->intention.ask_at) {
        self->intention.ask_at = self->beliefs.next_wave;
    }
}

static void decline_goal(muster_turn_t *turn, const muster_message_t *call)
{
    muster_refuse(turn, call, "a spawn stays at its post");
}

/* It asks between waves too, since `muster set` may bring the next one forward. */
static void poll_casualties(muster_turn_t *turn)
{
    spawn_memory_t *self = turn->memory;
    const goal_game_settings_t *settings = turn->config->settings;
    if (self->intention.ask_at <= turn->tick) {
        muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, casualties_content(&(casualties_t){0}));
        self->intention.ask_at = turn->tick + muster_ticks(turn->config, settings->review_s);
    }
    muster_wake_at(turn, self->intention.ask_at);
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, CASUALTIES_TYPE, learn_casualties},
    {MUSTER_CFP, GOAL_TYPE, decline_goal},
    {0},
};

const muster_role_t spawn_role = {
    .settings = GOAL_GAME_SETTINGS_TYPE,
    .memory = SPAWN_MEMORY_TYPE,
    .handlers = handlers,
    .act = poll_casualties,
    .is_thread_safe = true,
};
