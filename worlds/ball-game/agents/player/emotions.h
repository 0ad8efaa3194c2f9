/* How a player's emotions change, and how it shows them. */
#pragma once

#include "common/rule_base.h"
#include "concepts/player-memory.h"

#include <muster/agent.h>

/* A player's cache. */
typedef struct {
    side_t side;
    const rules_t *rules;
    rule_base_t *rule_base;
} player_cache_t;

/* Brings the memory up to this tick: it then has the emotions of the present rules, in their order, and they have
 * decayed. The other functions need that. */
void emotions_refresh(muster_turn_t *turn);

/* Applies the emotion rules. */
void emotions_apply_incident(muster_turn_t *turn, const incident_t *incident);

/* Applies the contagion rules. */
void emotions_apply_contagion(muster_turn_t *turn, const display_t *display);

/* Shows the other players each emotion that has passed a threshold since the last call. */
void emotions_show(muster_turn_t *turn);

/* Tells the environment of the emotions, if they have changed. */
void emotions_report(muster_turn_t *turn);
