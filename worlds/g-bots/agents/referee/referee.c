#include "agents/referee/referee.h"

#include "concepts/referee-memory.h"

#include <string.h>

static void ask_for_standings(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, gbots_standings_content(&(gbots_standings_t){0}));
}

/* They include every hit that was reported before them. */
static void learn_standings(muster_turn_t *turn, const muster_message_t *message)
{
    referee_beliefs_t *beliefs = &((referee_memory_t *)turn->memory)->beliefs;
    const gbots_standings_t *standings = as_gbots_standings(message);
    if (message_is_from_environment(message)) {
        *beliefs = (referee_beliefs_t){{standings->bots.items, standings->bots.count, standings->bots.names},
                                       message->tick - standings->ticks_played};
    }
}

/* With no standings there is nothing to judge, and no time limit. */
static void forget_standings(muster_turn_t *turn, const muster_message_t *message)
{
    if (message_is_from_environment(message)) {
        ((referee_memory_t *)turn->memory)->beliefs.bots.count = 0;
    }
}

static void count_hit(muster_turn_t *turn, const muster_message_t *message)
{
    referee_beliefs_t *beliefs = &((referee_memory_t *)turn->memory)->beliefs;
    if (!message_is_from_environment(message)) {
        return;
    }
    for (size_t i = 0; i < beliefs->bots.count; i++) {
        beliefs->bots.items[i].hits_taken += strcmp(beliefs->bots.names[i], as_gbots_hit(message)->victim) == 0;
    }
}

static void eject_the_beaten(muster_turn_t *turn, referee_beliefs_t *beliefs)
{
    const gbots_settings_t *settings = turn->config->settings;
    for (size_t i = 0; i < beliefs->bots.count; i++) {
        gbots_standing_t *bot = &beliefs->bots.items[i];
        if (!bot->ejected && bot->hits_taken >= settings->hits_to_eject) {
            bot->ejected = true;
            gbots_ejection_t ejection = {beliefs->bots.names[i]};
            muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, gbots_ejection_content(&ejection));
        }
    }
}

/* All the hits of a tick have been counted by now, so the last two can go together. A bot that plays alone has nobody
 * to beat, and practises until time is up. */
static void judge(muster_turn_t *turn)
{
    referee_beliefs_t *beliefs = &((referee_memory_t *)turn->memory)->beliefs;
    const gbots_settings_t *settings = turn->config->settings;
    if (beliefs->bots.count == 0) {
        return;
    }
    eject_the_beaten(turn, beliefs);
    size_t left = 0;
    const char *survivor = NULL;
    for (size_t i = 0; i < beliefs->bots.count; i++) {
        if (!beliefs->bots.items[i].ejected) {
            left++;
            survivor = beliefs->bots.names[i];
        }
    }
    bool is_won = left == 1 && beliefs->bots.count > 1;
    int64_t limit = muster_ticks(turn->config, settings->time_limit_s);
    if (is_won || left == 0 || turn->tick - limit >= beliefs->kick_off) {
        gbots_result_t result = {is_won ? survivor : NULL};
        muster_send(turn, MUSTER_INFORM, ENVIRONMENT_NAME, NULL, gbots_result_content(&result));
    } else {
        muster_wake_at(turn, beliefs->kick_off + limit);
    }
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, GBOTS_STANDINGS_TYPE, learn_standings},
    {MUSTER_INFORM, GBOTS_STANDSTILL_TYPE, forget_standings},
    {MUSTER_INFORM, GBOTS_HIT_TYPE, count_hit},
    {0},
};

const muster_role_t gbots_referee_role = {
    .settings = GBOTS_SETTINGS_TYPE,
    .memory = REFEREE_MEMORY_TYPE,
    .start = ask_for_standings,
    .handlers = handlers,
    .act = judge,
};
