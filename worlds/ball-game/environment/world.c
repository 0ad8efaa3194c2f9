/* The ball game's table, and the handlers of messages to the environment. */
#include "environment/ball_game.h"

static void handle_play(ball_game_t *self, world_call_t *call, size_t index, const message_t *message)
{
    const play_t *play = as_play(message);
    play_mode_t mode = ball_game_mode(self, index);
    if (self->state.period != PERIOD_PLAYING) {
        world_refuse(call, message, "play is stopped");
        return;
    }
    if (!mode_allows(mode, play->action)) {
        world_refuse(call, message, "the mode \"%s\" has no action \"%s\"", PLAY_MODE_TYPE->words[mode],
                     ACTION_TYPE->words[play->action]);
        return;
    }
    ball_game_play(self, index, play);
}

static void handle_mood(ball_game_t *self, world_call_t *call, size_t index, const message_t *message)
{
    const mood_t *mood = as_mood(message);
    const rules_t *rules = rules_of(self->settings, self->roster[index].side);
    for (size_t i = 0; i < mood->emotions.count; i++) {
        if (rules_find_emotion(rules, mood->emotions.names[i]) == NO_EMOTION) {
            world_refuse(call, message, "your team's rules have no emotion \"%s\"", mood->emotions.names[i]);
            return;
        }
    }
    double *levels = self->state.players.items[index].levels.items;
    for (size_t i = 0; i < mood->emotions.count; i++) {
        levels[rules_find_emotion(rules, mood->emotions.names[i])] = mood->emotions.items[i];
    }
}

static void handle_whistle(ball_game_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    ruling_t ruling = as_whistle(message)->ruling;
    if (sender != self->referee) {
        world_refuse(call, message, "only the referee has a whistle");
    } else if (!ball_game_allows_ruling(self, ruling)) {
        world_refuse(call, message, "there can be no %s in the period \"%s\"", RULING_TYPE->words[ruling],
                     PERIOD_TYPE->words[self->state.period]);
    } else {
        self->state.has_ruling = true;
        self->state.ruling = ruling;
    }
}

static bool handle(ball_game_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    size_t player = sender == NOBODY ? NOBODY : self->player_of[sender];
    if (as_whistle(message)) {
        handle_whistle(self, call, sender, message);
    } else if (!as_play(message) && !as_mood(message)) {
        return false;
    } else if (player == NOBODY) {
        world_refuse(call, message, "only a player can send a %s", message->subject);
    } else if (as_play(message)) {
        handle_play(self, call, player, message);
    } else {
        handle_mood(self, call, player, message);
    }
    return true;
}

/* A player who goes down drops the ball, unless it has just scored. */
static void presence(ball_game_t *self, world_call_t *call, size_t agent, bool up)
{
    (void)call;
    size_t player = self->player_of[agent];
    if (agent == self->referee) {
        self->state.referee_absent = !up;
    } else if (player != NOBODY) {
        self->state.players.items[player].absent = !up;
        self->state.players.items[player].action = ACTION_NOTHING;
        if (!up && self->state.period == PERIOD_PLAYING && self->state.ball.carrier == (int64_t)player) {
            ball_game_hand_ball(self, NO_PLAYER);
        }
    }
}

static bool awaits(const ball_game_t *self, size_t agent)
{
    return agent == self->referee && (self->state.referee_absent || self->state.period == PERIOD_SCORED);
}

static content_t save(const ball_game_t *self, arena_t *scratch)
{
    (void)scratch;
    return ball_game_state_content(&self->state);
}

static bool finished(const ball_game_t *self)
{
    return self->state.period == PERIOD_OVER;
}

static const world_role_t roles[] = {{PLAYER_ROLE, NULL}, {REFEREE_ROLE, NULL}, {0}};
static const type_t *const topics[] = {OUTLOOK_TYPE, PITCH_TYPE, STANDING_TYPE, NULL};

const world_t ball_game_world = {
    .name = "ball-game",
    .vocabulary = &ball_game_vocabulary,
    .settings = BALL_GAME_SETTINGS_TYPE,
    .state = BALL_GAME_STATE_TYPE,
    .tick_rate = 20,
    .roles = roles,
    .headcount = ball_game_headcount,
    .create = ball_game_create,
    .configure = ball_game_configure,
    .load = ball_game_load,
    .destroy = ball_game_destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .awaits = awaits,
              .sense = ball_game_sense,
              .step = ball_game_step,
              .save = save,
              .scene = ball_game_scene,
              .metrics = ball_game_metrics,
              .scenery = ball_game_scenery,
              .audit = ball_game_audit,
              .finished = finished,
              .learning = &ball_game_learning},
};

WORLD_PLUGIN(ball_game_world);
