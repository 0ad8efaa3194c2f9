#include "tests/fixture.h"

#include "agents/player/player.h"
#include "agents/referee/referee.h"

const muster_engine_player_t fixture_referee[] = {{"role:" REFEREE_ROLE, &ball_game_referee_role}, {0}};
const muster_engine_player_t fixture_everybody[] = {
    {"role:" REFEREE_ROLE, &ball_game_referee_role}, {"role:" PLAYER_ROLE, &ball_game_player_role}, {0}};

rehearsal_t *fixture_open(rehearsal_t *self)
{
    rehearsal_run(self, 2);
    ck_assert_int_eq(fixture_game(self)->state.period, PERIOD_PLAYING);
    return self;
}

ball_game_t *fixture_game(const rehearsal_t *self)
{
    return muster_engine_world(self->engine);
}

static size_t index_of(const rehearsal_t *self, const char *name)
{
    return fixture_game(self)->player_of[cast_index(muster_engine_roster(self->engine), name)];
}

ball_game_player_t *fixture_player(const rehearsal_t *self, const char *name)
{
    return &fixture_game(self)->state.players.items[index_of(self, name)];
}

void fixture_place(rehearsal_t *self, const char *name, double x, double y)
{
    ball_game_player_t *player = fixture_player(self, name);
    *player = (ball_game_player_t){.at = {x, y}, .home = player->home, .levels = player->levels};
}

void fixture_give_ball(rehearsal_t *self, const char *name)
{
    ball_game_hand_ball(fixture_game(self), (int64_t)index_of(self, name));
}

const char *fixture_carrier(const rehearsal_t *self)
{
    const ball_game_t *match = fixture_game(self);
    return match->state.ball.carrier == NO_PLAYER ? "" : match->roster[match->state.ball.carrier].name;
}

const char *fixture_play(rehearsal_t *self, const char *player, const char *action)
{
    return rehearsal_tell(self, player, "request", "play", arena_format(&self->arena, "{action: %s}", action));
}

size_t fixture_incidents(const rehearsal_t *self, incident_kind_t event, const char *player)
{
    size_t count = 0;
    for (size_t i = 0; i < self->log_count; i++) {
        const incident_t *incident = as_incident(&self->log[i].message);
        count += incident && incident->event == event && strcmp(incident->player, player) == 0;
    }
    return count;
}
