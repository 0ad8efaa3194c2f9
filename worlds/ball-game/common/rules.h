/* What the world of the ball game and its players must work out alike from the settings. */
#pragma once

#include "concepts/ball-game.h"

#define PLAYER_ROLE "player"
#define REFEREE_ROLE "referee"
#define ALL_PLAYERS "role:" PLAYER_ROLE
#define NO_EMOTION SIZE_MAX

enum { SIDE_COUNT = SIDE_BLUE + 1, PLAY_MODE_COUNT = PLAY_MODE_FALLEN + 1 };

/* The team's own rules, or else the common ones. */
const rules_t *rules_of(const ball_game_settings_t *settings, side_t side);

/* Takes any letter case. NO_EMOTION when the rules declare none of that name. */
size_t rules_find_emotion(const rules_t *self, const char *name);

bool mode_allows(play_mode_t mode, action_t action);

/* False for a team, or a NULL, that is neither side. */
bool side_parse(const char *team, side_t *out);

/* 1 above the upper threshold, -1 below the lower, and 0 from one to the other. */
static inline int emotion_extreme(const emotion_t *self, double level)
{
    return (level > self->upper) - (level < self->lower);
}

static inline const char *side_name(side_t side)
{
    return SIDE_TYPE->words[side];
}
