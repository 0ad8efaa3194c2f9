#include "agents/player/player.h"

int main(void)
{
    return muster_main(&ball_game_player_role);
}
