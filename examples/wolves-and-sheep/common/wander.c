#include "common/wander.h"

void wander(muster_turn_t *turn, const muster_message_t *percept)
{
    const pasture_surroundings_t *around = as_pasture_surroundings(percept);
    if (message_is_from_environment(percept)) {
        pasture_move_t move = {around->ways.items[random_below(&turn->random, around->ways.count)]};
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, pasture_move_content(&move));
    }
}
