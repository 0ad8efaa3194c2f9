/* Counts its turns, one in each tick. */
#include "concepts/clerk-memory.h"

#include <muster/agent.h>

static void act(muster_turn_t *turn)
{
    ((clerk_memory_t *)turn->memory)->turns++;
    muster_wake_at(turn, turn->tick + 1);
}

int main(void)
{
    static const muster_role_t role = {.memory = CLERK_MEMORY_TYPE, .act = act};
    return muster_main(&role);
}
