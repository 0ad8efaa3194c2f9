#include "tests/environment/worlds/g-bots/yard.h"

#include "agents/g-bots/player/player.h"
#include "agents/g-bots/referee/referee.h"

const understudy_t yard_referee[] = {{"referee", &gbots_referee_role}, {0}};
const understudy_t yard_everybody[] = {{"referee", &gbots_referee_role}, {"player", &gbots_player_role}, {0}};

episode_t *yard_episode(const rehearsal_t *self)
{
    return self->broker->plan->world;
}

bot_t *yard_bot(const rehearsal_t *self, const char *name)
{
    return episode_bot_named(yard_episode(self), name);
}

void yard_steer(rehearsal_t *self, const char *bot, const char *steering, int64_t ticks)
{
    const char *refusal = rehearsal_tell(self, bot, "request", "steering", steering);
    ck_assert_msg(!refusal, "%s", refusal);
    rehearsal_run(self, ticks);
}

void yard_throw(rehearsal_t *self, const char *bot, double aim_deg, double power)
{
    yard_steer(self, bot, "{pick_up: 1, throw: 1}", 31);
    yard_steer(self, bot, arena_format(&self->arena, "{aim_deg: %g, power: %g}", aim_deg, power), 1);
}
