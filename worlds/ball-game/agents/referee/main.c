#include "agents/referee/referee.h"

int main(void)
{
    return muster_main(&ball_game_referee_role);
}
