#include "agents/referee/referee.h"

#include "concepts/referee-memory.h"

static const double PERCEPT_PERIOD_S = 0.5;

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, STANDING_TYPE, muster_ticks(turn->config, PERCEPT_PERIOD_S));
}

static void blow(muster_turn_t *turn, ruling_t ruling)
{
    referee_memory_t *memory = turn->memory;
    memory->has_last_ruling = true;
    memory->last_ruling = ruling;
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, whistle_content(&(whistle_t){ruling}));
}

static void watch(muster_turn_t *turn, const muster_message_t *message)
{
    if (!message_is_from_environment(message)) {
        return;
    }
    const ball_game_settings_t *settings = turn->config->settings;
    const standing_t *standing = as_standing(message);
    referee_memory_t *memory = turn->memory;
    memory->has_beliefs = true;
    memory->beliefs = *standing;
    bool has_rested = standing->played_s == 0 || standing->period_s >= settings->pause_s;
    if (standing->period == PERIOD_SCORED) {
        blow(turn, RULING_GOAL);
    } else if (standing->played_s >= settings->duration_s) {
        blow(turn, RULING_FULL_TIME);
    } else if (standing->period == PERIOD_STOPPED && has_rested) {
        blow(turn, RULING_KICK_OFF);
    }
}

static const muster_handler_t handlers[] = {{MUSTER_INFORM, STANDING_TYPE, watch}, {0}};

const muster_role_t ball_game_referee_role = {
    .settings = BALL_GAME_SETTINGS_TYPE,
    .memory = REFEREE_MEMORY_TYPE,
    .start = start,
    .handlers = handlers,
};
