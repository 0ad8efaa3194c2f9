#include "agents/player/planner.h"

#include "common/layout.h"
#include "common/observe.h"

#include <muster/maths.h>
#include <muster/vec2.h>

/* A rule set may give a miss 0 points and reward the opponent instead, so a miss must lose to any other 0. */
static const double miss_aversion = 0.5;

typedef struct {
    rulebook_t *book;
    random_t *random;
    shot_t table;         /* as the balls lie */
    situation_t imagined; /* as a trial ends */
    ball_t cue;
} planner_t;

static double score_of(planner_t *self, const choice_t *choice, double error_deg)
{
    shot_t shot = self->table;
    shot.balls[self->cue].at = (vec3_t){choice->placement.x, choice->placement.y, 0};
    shot_strike(&shot, self->cue, choice->stroke.angle_deg + error_deg, choice->stroke.speed);
    situation_t *imagined = &self->imagined;
    imagined->contacts.count = 0;
    impact_t impact;
    while (shot_advance(&shot, &self->book->layout.table, INFINITY, &impact)) {
        imagined->contacts.items[imagined->contacts.count++] = observe_impact(&shot, &impact);
    }
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        imagined->balls.items[i].potted = shot.balls[i].potted;
    }
    observe_situation(self->book, imagined);
    sheet_t *sheet = self->book->sheet;
    return sheet_value(sheet, self->book->points) - (sheet_value(sheet, self->book->miss) != 0 ? miss_aversion : 0);
}

static bool draw_placement(planner_t *self, vec3_t *out)
{
    const layout_t *layout = &self->book->layout;
    double radius = layout->d_radius * sqrt(random_unit(self->random));
    double angle = random_between(self->random, 0, M_PI);
    vec3_t at = layout_point_of_d(layout, angle, radius);
    bool has_room = shot_has_room(&self->table, &layout->table, self->cue, at);
    *out = has_room ? at : *out;
    return has_room;
}

/* Most trials go straight at some part of a ball. The rest go anywhere, for a way round by the cushions. */
static double draw_angle(planner_t *self, vec3_t from)
{
    const anchor_t *target = &self->table.balls[(self->cue + 1 + random_below(self->random, 2)) % SHOT_BALLS];
    if (target->potted || random_below(self->random, 5) == 0) {
        return random_between(self->random, -180, 180);
    }
    double spread = maths_asin(maths_min(1, self->book->layout.table.ball_diameter / vec3_distance(from, target->at)));
    double straight = maths_atan2(target->at.y - from.y, target->at.x - from.x);
    return to_degrees(straight + random_between(self->random, -spread, spread));
}

static choice_t draw_choice(planner_t *self, bool in_hand)
{
    vec3_t from = self->table.balls[self->cue].at;
    choice_t choice = {.moves_ball = in_hand && draw_placement(self, &from)};
    choice.placement = (placement_t){from.x, from.y};
    choice.stroke.angle_deg = draw_angle(self, from);
    choice.stroke.speed = random_between(self->random, 0.15, 1) * self->book->layout.max_speed;
    return choice;
}

choice_t planner_choose(muster_turn_t *turn, const situation_t *situation)
{
    const player_settings_t *own = turn->config->own_settings;
    planner_t self = {.book = turn->cache,
                      .random = &turn->random,
                      .imagined = {.phase = PHASE_JUDGING,
                                   .stroke = situation->stroke + 1,
                                   .board = situation->board,
                                   .balls = {ARENA_NEW(turn->arena, lie_t, SHOT_BALLS), SHOT_BALLS},
                                   .contacts.items = ARENA_NEW(turn->arena, contact_t, SHOT_MAX_IMPACTS)},
                      .cue = situation->board.turn};
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        self.table.balls[i] =
            (anchor_t){.at = situation->balls.items[i].at, .potted = situation->balls.items[i].potted};
    }
    observe_board(self.book, &situation->board);
    choice_t best = {0};
    double best_worth = -INFINITY;
    for (int64_t i = 0; i < own->trials; i++) {
        choice_t choice = draw_choice(&self, situation->balls.items[self.cue].in_hand);
        double worth = score_of(&self, &choice, 0);
        if (worth > best_worth) { /* then see whether it survives the player's own error */
            worth = maths_min(worth, (worth + score_of(&self, &choice, own->aim_error_deg) +
                                      score_of(&self, &choice, -own->aim_error_deg)) /
                                         3);
        }
        if (worth > best_worth || i == 0) {
            best = choice;
            best_worth = worth;
        }
    }
    best.stroke.angle_deg += own->aim_error_deg * random_normal(self.random);
    return best;
}
