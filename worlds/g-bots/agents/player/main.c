#include "agents/player/player.h"

int main(void)
{
    return muster_main(&gbots_player_role);
}
