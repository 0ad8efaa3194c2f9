/* One team's rules, checked and compiled. The world builds one to judge the settings, and each player to play by. */
#pragma once

#include "common/definitions/sheet.h"
#include "concepts/ball-game.h"

#define PLAYER_ROLE "player"
#define REFEREE_ROLE "referee"
#define ALL_PLAYERS "role:" PLAYER_ROLE
#define NO_EMOTION SIZE_MAX

enum { SIDE_COUNT = SIDE_BLUE + 1, PLAY_MODE_COUNT = PLAY_MODE_FALLEN + 1 };

typedef struct playbook playbook_t;

/* `settings` must outlive it. On failure `blamed` is the dotted path of the fault, and lies in `scratch`. */
playbook_t *playbook_new(const ball_game_settings_t *settings, side_t side, arena_t *scratch, const char **blamed,
                         problem_t *problem);
void playbook_destroy(playbook_t **self);

/* Gives each reactive rule its strength, which is 0 where it does not match. `levels` has one for each emotion. */
void playbook_weigh(playbook_t *self, const outlook_t *outlook, const double *levels, double *strengths);

/* How far a contagion rule reaches. */
double playbook_range(playbook_t *self, size_t contagion_rule);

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
