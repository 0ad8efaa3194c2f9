#include "agents/goal-game/spawn/spawn.h"

int main(void)
{
    return muster_main(&spawn_role);
}
