#include "tests/fixture.h"

#include "agents/player/player.h"
#include "agents/referee/referee.h"

const muster_engine_player_t fixture_referee[] = {{"role:referee", &gbots_referee_role}, {0}};
const muster_engine_player_t fixture_everybody[] = {
    {"role:referee", &gbots_referee_role}, {"role:player", &gbots_player_role}, {0}};

gbots_t *fixture_game(const rehearsal_t *self)
{
    return muster_engine_world(self->engine);
}

bot_t *fixture_bot(const rehearsal_t *self, const char *name)
{
    return gbots_bot_named(fixture_game(self), name);
}

void fixture_steer(rehearsal_t *self, const char *bot, const char *steering, int64_t ticks)
{
    const char *refusal = rehearsal_tell(self, bot, "request", "steering", steering);
    ck_assert_msg(!refusal, "%s", refusal);
    rehearsal_run(self, ticks);
}

void fixture_throw(rehearsal_t *self, const char *bot, double aim_deg, double power)
{
    fixture_steer(self, bot, "{pick_up: 1, throw: 1}", 31);
    fixture_steer(self, bot, arena_format(&self->arena, "{aim_deg: %g, power: %g}", aim_deg, power), 1);
}
