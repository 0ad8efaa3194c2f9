#include "tests/environment/worlds/ball-game/ground.h"

#include "agents/ball-game/player/player.h"
#include "agents/ball-game/referee/referee.h"

const understudy_t ground_referee[] = {{REFEREE_ROLE, &ball_game_referee_role}, {0}};
const understudy_t ground_everybody[] = {
    {REFEREE_ROLE, &ball_game_referee_role}, {PLAYER_ROLE, &ball_game_player_role}, {0}};

rehearsal_t *ground_open(rehearsal_t *self)
{
    rehearsal_run(self, 2);
    ck_assert_int_eq(ground_match(self)->state.period, PERIOD_PLAYING);
    return self;
}

match_t *ground_match(const rehearsal_t *self)
{
    return self->broker->plan->world;
}

static size_t index_of(const rehearsal_t *self, const char *name)
{
    return ground_match(self)->player_of[cast_index(&self->broker->plan->cast, name)];
}

match_player_t *ground_player(const rehearsal_t *self, const char *name)
{
    return &ground_match(self)->state.players.items[index_of(self, name)];
}

void ground_place(rehearsal_t *self, const char *name, double x, double y)
{
    match_player_t *player = ground_player(self, name);
    *player = (match_player_t){.at = {x, y}, .home = player->home, .levels = player->levels};
}

void ground_give_ball(rehearsal_t *self, const char *name)
{
    match_hand_ball(ground_match(self), (int64_t)index_of(self, name));
}

const char *ground_carrier(const rehearsal_t *self)
{
    const match_t *match = ground_match(self);
    return match->state.ball.carrier == NO_PLAYER ? "" : match->shirts[match->state.ball.carrier].name;
}

const char *ground_play(rehearsal_t *self, const char *player, const char *action)
{
    return rehearsal_tell(self, player, "request", "play", arena_format(&self->arena, "{action: %s}", action));
}

size_t ground_incidents(const rehearsal_t *self, incident_kind_t event, const char *player)
{
    size_t count = 0;
    for (size_t i = 0; i < self->log_count; i++) {
        const incident_t *incident = as_incident(&self->log[i].message);
        count += incident && incident->event == event && strcmp(incident->player, player) == 0;
    }
    return count;
}
