#include "environment/billiards.h"

#include "common/layout.h"

#include <muster/bind.h>

/* Puts the ball on `wanted`, which may be NULL, or else on the first free spare spot. NULL if none is free. */
static const spot_t *put_on_spot(billiards_t *self, size_t ball, const spot_t *wanted, bool in_hand)
{
    const billiards_settings_t *settings = self->book->settings;
    shot_t shot = self->shot;
    shot_anchor(&shot, billiards_table(self), billiards_clock(self));
    const spot_t *spot = wanted;
    for (size_t i = 0; !spot || !shot_has_room(&shot, billiards_table(self), ball, spot->at); i++) {
        if (i == settings->spare_spots.count) {
            return NULL;
        }
        spot = layout_find_spot(&self->book->layout, settings->spare_spots.items[i], &(problem_t){{0}});
    }
    shot.balls[ball] = (anchor_t){.at = spot->at, .since = shot.now};
    self->shot = shot;
    self->in_hand[ball] = in_hand;
    return spot;
}

void billiards_handle_respot(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    respot_t respot = *as_respot(message);
    if (sender != self->referee) {
        world_refuse(call, message, "only the referee respots a ball");
        return;
    }
    problem_t cause;
    const spot_t *wanted = layout_find_spot(&self->book->layout, respot.spot, &cause);
    const spot_t *spot = wanted ? put_on_spot(self, respot.ball, wanted, respot.in_hand) : NULL;
    if (!spot) {
        world_refuse(call, message, "%s", wanted ? "neither that spot nor a spare one is free" : cause.text);
        return;
    }
    respot.spot = spot->name;
    world_reply(call, message, MUSTER_AGREE, respot_content(&respot));
    if (self->state.phase != PHASE_JUDGING) { /* otherwise the verdict announces it */
        billiards_announce(self, call, "all");
    }
}

void billiards_set_board(billiards_t *self, const scoreboard_t *board)
{
    arena_t arena = {0};
    value_t lifted = lift_content(&arena, scoreboard_content(board));
    value_t copy = value_clone(&arena, &lifted);
    self->state.board = *(const scoreboard_t *)bind_value(&arena, SCOREBOARD_TYPE, &copy);
    arena_release(&self->board_arena);
    self->board_arena = arena;
}

void billiards_fetch_cue_ball(billiards_t *self)
{
    if (self->state.phase == PHASE_AIMING && self->shot.balls[self->state.board.turn].potted) {
        put_on_spot(self, self->state.board.turn, NULL, true);
    }
}

void billiards_handle_verdict(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const verdict_t *verdict = as_verdict(message);
    if (sender != self->referee) {
        world_refuse(call, message, "only the referee gives a verdict");
    } else if (self->state.phase != PHASE_JUDGING || verdict->stroke != self->state.stroke) {
        world_refuse(call, message, "that stroke is not waiting for a verdict");
    } else if (verdict->board.turn == BALL_RED) {
        world_refuse(call, message, "the turn is white's or yellow's");
    } else {
        billiards_set_board(self, &verdict->board);
        self->state.tally.cannons += verdict->cannon;
        self->state.tally.misses += verdict->miss;
        self->state.phase = verdict->game_over ? PHASE_OVER : PHASE_AIMING;
        billiards_fetch_cue_ball(self);
        billiards_announce(self, call, "all");
    }
}
