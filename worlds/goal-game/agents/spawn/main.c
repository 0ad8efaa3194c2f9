#include "agents/spawn/spawn.h"

int main(void)
{
    return muster_main(&spawn_role);
}
