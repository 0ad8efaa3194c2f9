/* A learner sees what a `situation` tells it, and one action places its ball and strikes it. README.md has the tables.
 */
#include "environment/billiards.h"

#include <muster/vec2.h>

enum { TABLE_NUMBERS = 16, BOARD_NUMBERS = 4, STATE_NUMBERS = 1 + 4 * SHOT_BALLS };
enum { AIM, SPEED, BACK, ACROSS, ACTION_NUMBERS };
enum { TYPICAL_SCORE = 50, TYPICAL_COUNT = 10, HALF_TURN = 180 };

/* The share of the greatest speed that an action of -1 gives, since no stroke has a speed of 0. */
#define SOFTEST 1e-3

/* Between -1 and 1, and a half at `typical`. The rules may give a score any size. */
static float level(double amount, double typical)
{
    return (float)(amount / (fabs(amount) + typical));
}

static ball_t opponent_of(ball_t ball)
{
    return ball == BALL_WHITE ? BALL_YELLOW : BALL_WHITE;
}

static size_t board_size(const billiards_t *self)
{
    return BOARD_NUMBERS + self->book->settings->variables.count;
}

static bool spaces(const billiards_t *self, const char *role, learner_spaces_t *out)
{
    *out = (learner_spaces_t){TABLE_NUMBERS + board_size(self), .bound = 1, .action_size = ACTION_NUMBERS};
    return strcmp(role, PLAYER_ROLE) == 0;
}

/* Zero while either ball is down. */
static vec2_t offset_to(const billiards_t *self, ball_t cue, ball_t ball)
{
    anchor_t from = billiards_ball(self, cue);
    anchor_t to = billiards_ball(self, ball);
    return from.potted || to.potted ? (vec2_t){0} : (vec2_t){to.at.x - from.at.x, to.at.y - from.at.y};
}

/* What an aim counts from, of length 1: the line to the red, or up the table while either ball is down. */
static vec2_t sight_line(const billiards_t *self, ball_t cue)
{
    vec2_t offset = offset_to(self, cue, BALL_RED);
    return vec2_length(offset) > 0 ? vec2_unit(offset) : (vec2_t){1, 0};
}

static float *write_lie(const billiards_t *self, ball_t ball, float *out)
{
    anchor_t lie = billiards_ball(self, ball);
    if (!lie.potted) {
        out[0] = 1;
        out[1] = (float)(2 * lie.at.x / billiards_table(self)->length - 1);
        out[2] = (float)(2 * lie.at.y / billiards_table(self)->width);
    }
    return out + 3;
}

static float share_of_diagonal(const billiards_t *self, vec2_t offset)
{
    return (float)(vec2_length(offset) /
                   vec2_length((vec2_t){billiards_table(self)->length, billiards_table(self)->width}));
}

static double total_of(const billiards_t *self, ball_t ball)
{
    return ball == BALL_WHITE ? self->state.board.white_total : self->state.board.yellow_total;
}

static double variable_called(const scoreboard_t *board, const char *name)
{
    for (size_t i = 0; i < board->variables.count; i++) {
        if (strcmp(board->variables.names[i], name) == 0) {
            return board->variables.items[i];
        }
    }
    return 0;
}

static void write_board(const billiards_t *self, ball_t own, float *out)
{
    *out++ = level(total_of(self, own), TYPICAL_SCORE);
    *out++ = level(total_of(self, opponent_of(own)), TYPICAL_SCORE);
    *out++ = level(self->state.board.current_break, TYPICAL_SCORE);
    *out++ = level((double)self->state.stroke, TYPICAL_SCORE);
    for (size_t i = 0; i < self->book->settings->variables.count; i++) {
        *out++ = level(variable_called(&self->state.board, self->book->settings->variables.items[i]), TYPICAL_COUNT);
    }
}

static void observe(const billiards_t *self, world_call_t *call, size_t agent, float *out)
{
    (void)call;
    ball_t cue = billiards_ball_of(self, agent);
    vec2_t line = sight_line(self, cue);
    *out++ = (float)(self->state.board.turn == cue);
    *out++ = self->in_hand[cue];
    out = write_lie(self, cue, out);
    out = write_lie(self, BALL_RED, out);
    out = write_lie(self, opponent_of(cue), out);
    *out++ = (float)line.x;
    *out++ = (float)line.y;
    *out++ = share_of_diagonal(self, offset_to(self, cue, BALL_RED));
    vec2_t other = offset_to(self, cue, opponent_of(cue));
    *out++ = share_of_diagonal(self, other);
    *out++ = vec2_length(other) > 0 ? (float)(maths_atan2(vec2_cross(line, other), vec2_dot(line, other)) / M_PI) : 0;
    write_board(self, cue, out);
}

/* A ball that is not in hand, or finds no room, is struck from where it lies. */
static void act(billiards_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    const layout_t *layout = &self->book->layout;
    vec2_t in_d = vec2_limit((vec2_t){(move.values[BACK] + 1) / 2, move.values[ACROSS]}, 1);
    vec3_t at = {layout->baulk_line - in_d.x * layout->d_radius, in_d.y * layout->d_radius, 0};
    billiards_place(self, at, call->scratch);
    double line_deg = to_degrees(vec2_angle(sight_line(self, billiards_ball_of(self, agent))));
    billiards_strike(self, call->tick,
                     (stroke_t){.angle_deg = line_deg + move.values[AIM] * HALF_TURN,
                                .speed = maths_max((move.values[SPEED] + 1) / 2, SOFTEST) * layout->max_speed});
    billiards_announce(self, call, "all");
}

/* Its lead, in which a break counts before it is banked. */
static double score(const billiards_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    ball_t own = billiards_ball_of(self, agent);
    const scoreboard_t *board = &self->state.board;
    return total_of(self, own) - total_of(self, opponent_of(own)) +
           (board->turn == own ? board->current_break : -board->current_break);
}

static learner_status_t status(const billiards_t *self, world_call_t *call, size_t agent)
{
    return billiards_turn_refusal(self, agent, call->scratch) ? LEARNER_WAITS : LEARNER_ACTS;
}

static size_t state_size(const billiards_t *self)
{
    return STATE_NUMBERS + board_size(self);
}

static void state(const billiards_t *self, world_call_t *call, float *out)
{
    (void)call;
    *out++ = (float)(self->state.board.turn == BALL_WHITE);
    for (size_t ball = 0; ball < SHOT_BALLS; ball++) {
        out = write_lie(self, (ball_t)ball, out);
        *out++ = self->in_hand[ball];
    }
    write_board(self, BALL_WHITE, out);
}

const world_learning_t billiards_learning = {.spaces = spaces,
                                             .observe = observe,
                                             .act = act,
                                             .score = score,
                                             .status = status,
                                             .state_size = state_size,
                                             .state = state};
