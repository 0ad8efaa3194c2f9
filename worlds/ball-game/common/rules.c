#include "common/rules.h"

#include <muster/names.h>
#include <string.h>

const rules_t *rules_of(const ball_game_settings_t *settings, side_t side)
{
    const team_rules_t *own = &settings->team_rules;
    if (side == SIDE_RED ? own->has_red : own->has_blue) {
        return side == SIDE_RED ? &own->red : &own->blue;
    }
    return &settings->rules;
}

size_t rules_find_emotion(const rules_t *self, const char *name)
{
    size_t place = names_find_any_case(self->emotions.names, self->emotions.count, name);
    return place < self->emotions.count ? place : NO_EMOTION;
}

bool mode_allows(play_mode_t mode, action_t action)
{
    static const unsigned allowed[PLAY_MODE_COUNT] = {
        [PLAY_MODE_DEFENDING] = 1U << ACTION_TACKLE | 1U << ACTION_CHASE | 1U << ACTION_RETREAT,
        [PLAY_MODE_ATTACKING] = 1U << ACTION_RUN | 1U << ACTION_SUPPORT,
        [PLAY_MODE_CARRYING] = 1U << ACTION_RUN | 1U << ACTION_THROW,
        [PLAY_MODE_FREE] = 1U << ACTION_GET_BALL | 1U << ACTION_GO_TO_BALL,
        [PLAY_MODE_FALLEN] = 1U << ACTION_GET_UP,
    };
    return action == ACTION_NOTHING || (allowed[mode] >> action & 1U);
}

bool side_parse(const char *team, side_t *out)
{
    *out = team && strcmp(team, side_name(SIDE_BLUE)) == 0 ? SIDE_BLUE : SIDE_RED;
    return team && strcmp(team, side_name(*out)) == 0;
}
