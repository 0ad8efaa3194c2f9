#include "agents/player/player.h"

int main(void)
{
    return muster_main(&player_role);
}
