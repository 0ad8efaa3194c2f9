#include "tests/fixture.h"

#include "agents/player/player.h"
#include "agents/referee/referee.h"
#include "concepts/core.h"

const muster_engine_player_t fixture_referee[] = {{"role:referee", &referee_role}, {0}};
const muster_engine_player_t fixture_everybody[] = {
    {"role:referee", &referee_role}, {"role:player", &player_role}, {0}};

/* The middle pocket is at [1.7845, 0.889]. A ball that lies 0.052 off the line of a stroke is only grazed. */
const setup_t fixture_cannon = {{1, 0}, {1.4, -0.03}, {1.2, 0.052}, 0, 1};
const setup_t fixture_pot_red = {{1.7845, 0.3}, {0.3, -0.6}, {1.7845, 0.6}, 90, 0.8};
const setup_t fixture_pot_opponent = {{1.7845, 0.3}, {1.7845, 0.6}, {3, -0.6}, 90, 0.8};
const setup_t fixture_in_off = {{1.7845, 0.5}, {0.3, -0.6}, {1.8365, 0.8}, 90, 0.8};
const setup_t fixture_safety = {{1, 0.4}, {0.3, -0.6}, {1.3, 0.4}, 0, 0.5};
const setup_t fixture_miss = {{1, 0.4}, {0.3, -0.6}, {3, -0.6}, 0, 0.2};
const setup_t fixture_coup = {{1.7845, 0.5}, {0.3, -0.6}, {3, -0.6}, 90, 0.8};

rehearsal_t *fixture_open(rehearsal_t *self)
{
    rehearsal_run(self, 1);
    return self;
}

billiards_t *fixture_game(const rehearsal_t *self)
{
    return muster_engine_world(self->engine);
}

const char *fixture_try(rehearsal_t *self, const char *changes)
{
    problem_t problem;
    bool applied = muster_engine_apply(self->engine, arena_format(&self->arena, "{set: {%s}}", changes), &problem);
    return applied ? NULL : arena_string(&self->arena, problem.text);
}

void fixture_set(rehearsal_t *self, const char *changes)
{
    const char *refusal = fixture_try(self, changes);
    ck_assert_msg(!refusal, "%s", refusal);
}

void fixture_strike(rehearsal_t *self, double angle_deg, double speed)
{
    rehearsal_clear_log(self);
    const char *refusal =
        rehearsal_tell(self, ball_name(fixture_game(self)->state.board.turn), "request", "stroke",
                       arena_format(&self->arena, "{angle_deg: %.17g, speed: %.17g}", angle_deg, speed));
    ck_assert_msg(!refusal, "%s", refusal);
}

void fixture_begin(rehearsal_t *self, setup_t setup)
{
    ball_t cue = fixture_game(self)->state.board.turn;
    fixture_set(
        self,
        arena_format(&self->arena,
                     "settings.balls.%s.at: [%g, %g], settings.balls.%s.at: [%g, %g], settings.balls.red.at: [%g, %g]",
                     ball_name(cue), setup.cue[0], setup.cue[1], ball_name(1 - cue), setup.opponent[0],
                     setup.opponent[1], setup.red[0], setup.red[1]));
    fixture_strike(self, setup.angle_deg, setup.speed);
}

const verdict_t *fixture_finish(rehearsal_t *self)
{
    const billiards_t *game = fixture_game(self);
    for (int i = 0;
         i < 60 * game->tick_rate && (game->state.phase == PHASE_ROLLING || game->state.phase == PHASE_JUDGING); i++) {
        rehearsal_run(self, 1);
    }
    const message_t *verdict = rehearsal_last(self, "referee", "inform", "verdict");
    ck_assert_ptr_nonnull(verdict);
    return as_verdict(verdict);
}

const verdict_t *fixture_play(rehearsal_t *self, setup_t setup)
{
    fixture_begin(self, setup);
    return fixture_finish(self);
}
