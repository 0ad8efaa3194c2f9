/* Shows in its memory how it has read its own settings. */
#include "concepts/creature-habits.h"

#include <muster/agent.h>

static void act(muster_turn_t *turn)
{
    *(creature_habits_t *)turn->memory = *(const creature_habits_t *)turn->config->own_settings;
}

int main(void)
{
    static const muster_role_t role = {
        .own_settings = CREATURE_HABITS_TYPE, .memory = CREATURE_HABITS_TYPE, .act = act};
    return muster_main(&role);
}
