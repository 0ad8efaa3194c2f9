#include "agents/player/fsm.h"

/* Whether it holds a rock decides between fetching and throwing, whatever its last state was. */
static void heed_hand(const situation_t *situation)
{
    player_intention_t *intention = situation->intention;
    bool believes_holding = intention->state == PLAYER_STATE_AIMING || intention->state == PLAYER_STATE_THROWING;
    if (situation->me->holding != believes_holding) {
        *intention = (player_intention_t){.state = situation->me->holding ? PLAYER_STATE_AIMING : PLAYER_STATE_FINDING,
                                          .since = situation->turn->tick,
                                          .beat = situation_draw_aim_phase(situation)};
    }
}

static player_state_t act(const situation_t *situation, gbots_steering_t *steering)
{
    switch (situation->intention->state) {
    case PLAYER_STATE_TRAVELLING:
    case PLAYER_STATE_INTERCEPTING:
    case PLAYER_STATE_PICKING_UP:
        return fetch_rock(situation, steering);
    case PLAYER_STATE_AIMING:
    case PLAYER_STATE_THROWING:
        return aim_at_enemy(situation, steering);
    default:
        return find_rock(situation, steering);
    }
}

gbots_steering_t fsm_steer(const situation_t *situation, bool evades)
{
    /* Both stay charged, so that a throw or an escape waits for nothing. */
    const gbots_steering_t resting = {.launch = 1, .throw = 1, .power = 1};
    gbots_steering_t steering = resting;
    heed_hand(situation);
    situation->intention->state = act(situation, &steering);
    situation->intention->evading = evades && evade(situation, &resting, &steering);
    return steering;
}
