#include "agents/player/fsm.h"

#include "agents/player/evasion.h"
#include "agents/player/fetching.h"
#include "agents/player/throwing.h"

/* What is in its hand decides between the two halves of the machine, whatever it meant to do. */
static void heed_hand(const outlook_t *outlook)
{
    player_intention_t *intention = outlook->intention;
    bool believes_holding = intention->state == PLAYER_STATE_AIMING || intention->state == PLAYER_STATE_THROWING;
    if (outlook->me->holding != believes_holding) {
        *intention = (player_intention_t){.state = outlook->me->holding ? PLAYER_STATE_AIMING : PLAYER_STATE_FINDING,
                                          .since = outlook->turn->tick,
                                          .beat = outlook_draw_beat(outlook)};
    }
}

static player_state_t act(const outlook_t *outlook, gbots_steering_t *steering)
{
    switch (outlook->intention->state) {
    case PLAYER_STATE_TRAVELLING:
    case PLAYER_STATE_INTERCEPTING:
    case PLAYER_STATE_PICKING_UP:
        return fetch_rock(outlook, steering);
    case PLAYER_STATE_AIMING:
    case PLAYER_STATE_THROWING:
        return aim_at_enemy(outlook, steering);
    default:
        return find_rock(outlook, steering);
    }
}

gbots_steering_t fsm_steer(const outlook_t *outlook, bool evades)
{
    /* Both stay charged, so that a throw or an escape waits for nothing. */
    const gbots_steering_t resting = {.launch = 1, .throw = 1, .power = 1};
    gbots_steering_t steering = resting;
    heed_hand(outlook);
    outlook->intention->state = act(outlook, &steering);
    outlook->intention->evading = evades && evade(outlook, &resting, &steering);
    return steering;
}
