/* The ball game's table, and who may say what to it. */
#include "environment/metrics.h"
#include "environment/percepts.h"
#include "environment/periods.h"
#include "environment/scene.h"
#include "environment/setup.h"
#include "environment/state.h"

static void take_play(match_t *self, world_call_t *call, size_t index, const message_t *message)
{
    const play_t *play = as_play(message);
    play_mode_t mode = match_mode(self, index);
    if (self->state.period != PERIOD_PLAYING) {
        world_refuse(call, message, "play is stopped");
        return;
    }
    if (!mode_allows(mode, play->action)) {
        world_refuse(call, message, "the mode \"%s\" has no action \"%s\"", PLAY_MODE_TYPE->words[mode],
                     ACTION_TYPE->words[play->action]);
        return;
    }
    self->state.players.items[index].action = play->action;
    self->state.players.items[index].wait = match_ticks(self, self->settings->decision_s);
    match_count_rule(self, self->shirts[index].side, play->rule);
}

static void take_mood(match_t *self, world_call_t *call, size_t index, const message_t *message)
{
    const mood_t *mood = as_mood(message);
    const rules_t *rules = rules_of(self->settings, self->shirts[index].side);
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

static void take_whistle(match_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    ruling_t ruling = as_whistle(message)->ruling;
    if (sender != self->referee) {
        world_refuse(call, message, "only the referee has a whistle");
    } else if (!match_admits(self, ruling)) {
        world_refuse(call, message, "there can be no %s in the period \"%s\"", RULING_TYPE->words[ruling],
                     PERIOD_TYPE->words[self->state.period]);
    } else {
        self->state.has_ruling = true;
        self->state.ruling = ruling;
    }
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    match_t *self = world;
    size_t player = sender == NOBODY ? NOBODY : self->player_of[sender];
    if (as_whistle(message)) {
        take_whistle(self, call, sender, message);
    } else if (!as_play(message) && !as_mood(message)) {
        return false;
    } else if (player == NOBODY) {
        world_refuse(call, message, "only a player can send a %s", message->subject);
    } else if (as_play(message)) {
        take_play(self, call, player, message);
    } else {
        take_mood(self, call, player, message);
    }
    return true;
}

/* A player who goes down drops the ball, unless it has just scored. */
static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    (void)call;
    match_t *self = world;
    size_t player = self->player_of[agent];
    if (agent == self->referee) {
        self->state.referee_absent = !up;
    } else if (player != NOBODY) {
        self->state.players.items[player].absent = !up;
        self->state.players.items[player].action = ACTION_NOTHING;
        if (!up && self->state.period == PERIOD_PLAYING && self->state.ball.carrier == (int64_t)player) {
            match_hand_ball(self, NO_PLAYER);
        }
    }
}

static bool awaits(void *world, size_t agent)
{
    const match_t *self = world;
    return agent == self->referee && (self->state.referee_absent || self->state.period == PERIOD_SCORED);
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    return match_sense(world, call->scratch, agent, topic);
}

static void step(void *world, world_call_t *call)
{
    match_step(world, call);
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return match_state_content(&((const match_t *)world)->state);
}

static scene_t scene(void *world, arena_t *scratch)
{
    return match_scene(world, scratch);
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    return match_scenery(world, scratch);
}

static content_t metrics(void *world, arena_t *scratch)
{
    return match_metrics_content(match_metrics(world, scratch));
}

static bool audit(void *world, problem_t *problem)
{
    return match_audit(world, problem);
}

static bool finished(void *world)
{
    return ((const match_t *)world)->state.period == PERIOD_OVER;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    return match_new(setup, random, problem);
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    return match_configure(world, setup, problem);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    return match_load(world, state, problem);
}

static void destroy(void *world)
{
    match_t *self = world;
    match_destroy(&self);
}

static const world_role_t roles[] = {{PLAYER_ROLE, NULL}, {REFEREE_ROLE, NULL}, {0}};
static const type_t *const topics[] = {OUTLOOK_TYPE, PITCH_TYPE, STANDING_TYPE, NULL};

const world_t ball_game_world = {
    .name = "ball-game",
    .vocabulary = &ball_game_vocabulary,
    .settings = BALL_GAME_SETTINGS_TYPE,
    .state = MATCH_STATE_TYPE,
    .tick_rate = 20,
    .roles = roles,
    .headcount = match_headcount,
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = topics,
              .handle = handle,
              .presence = presence,
              .awaits = awaits,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = metrics,
              .scenery = scenery,
              .audit = audit,
              .finished = finished},
};

WORLD_PLUGIN(ball_game_world);
