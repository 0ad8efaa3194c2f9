#include "environment/billiards.h"

#include "common/layout.h"
#include "common/observe.h"

#include <muster/alloc.h>

situation_t billiards_situation(const billiards_t *self, arena_t *arena)
{
    bool is_open = self->state.phase == PHASE_ROLLING || self->state.phase == PHASE_JUDGING;
    situation_t situation = {.phase = self->state.phase,
                             .stroke = self->state.stroke,
                             .board = self->state.board,
                             .balls = {ARENA_NEW(arena, lie_t, SHOT_BALLS), SHOT_BALLS},
                             .contacts = {self->state.contacts.items, is_open ? self->state.contacts.count : 0}};
    for (size_t i = 0; i < SHOT_BALLS; i++) {
        anchor_t ball = billiards_ball(self, i);
        situation.balls.items[i] = (lie_t){.at = ball.at, .potted = ball.potted, .in_hand = self->in_hand[i]};
    }
    situation.has_adjustments = self->book->adjustments.count > 0;
    situation.adjustments.items = self->book->adjustments.items;
    situation.adjustments.count = self->book->adjustments.count;
    billiards_list_privileges(self, &situation, arena);
    for (size_t i = 0; i < SHOT_BALLS && situation.has_privileges && situation.phase == PHASE_ROLLING; i++) {
        situation.balls.items[i].has_velocity = true;
        situation.balls.items[i].velocity = billiards_ball(self, i).velocity;
    }
    return situation;
}

void billiards_announce(const billiards_t *self, world_call_t *call, const char *receiver)
{
    situation_t situation = billiards_situation(self, call->scratch);
    world_send(call, MUSTER_INFORM, receiver, situation_content(&situation));
}

const char *billiards_turn_refusal(const billiards_t *self, size_t agent, arena_t *arena)
{
    static const char *const causes[] = {[PHASE_JUDGING] = "the referee has not given the word",
                                         [PHASE_ROLLING] = "the balls are still moving",
                                         [PHASE_OVER] = "the game is over"};
    ball_t cue = self->state.board.turn;
    if (self->state.phase != PHASE_AIMING) {
        return causes[self->state.phase];
    }
    if (agent != self->players[cue]) {
        return arena_format(arena, "it is %s's turn", ball_name(cue));
    }
    return self->shot.balls[cue].potted ? "your ball is off the table, and no spot is free" : NULL;
}

const char *billiards_extra_strike_refusal(const billiards_t *self, size_t agent, arena_t *arena)
{
    const char *refusal = billiards_privilege_refusal(self, agent, PRIVILEGE_CUE_MOVING, arena);
    if (refusal) {
        return arena_format(arena, "the balls are still moving, and %s", refusal);
    }
    if (self->shot.balls[billiards_ball_of(self, agent)].potted) {
        return "your ball is in a pocket";
    }
    return self->state.extra_strikes < BILLIARDS_MAX_EXTRA_STRIKES
               ? NULL
               : arena_format(arena, "moving balls can be struck at most %d times in one stroke",
                              BILLIARDS_MAX_EXTRA_STRIKES);
}

const char *billiards_place(billiards_t *self, vec3_t at, arena_t *arena)
{
    ball_t cue = self->state.board.turn;
    if (!self->in_hand[cue]) {
        return "your ball is not in hand";
    }
    if (!layout_is_in_d(&self->book->layout, at)) {
        return arena_format(arena, "[%.6g, %.6g] is outside the D", at.x, at.y);
    }
    if (!shot_has_room(&self->shot, billiards_table(self), cue, at)) {
        return arena_format(arena, "there is no room at [%.6g, %.6g]", at.x, at.y);
    }
    self->shot.balls[cue].at = at;
    return NULL;
}

void billiards_strike(billiards_t *self, int64_t tick, stroke_t stroke)
{
    shot_strike(&self->shot, self->state.board.turn, stroke.angle_deg, stroke.speed);
    self->in_hand[self->state.board.turn] = false;
    self->state.phase = PHASE_ROLLING;
    self->state.stroke++;
    self->state.struck_tick = tick;
    self->state.rolled_ticks = 0;
    self->state.contacts.count = 0;
    self->state.extra_strikes = 0;
}

/* It is part of the stroke under way, whoever began that. */
static void strike_again(billiards_t *self, ball_t ball, stroke_t stroke)
{
    shot_strike_again(&self->shot, billiards_table(self), billiards_clock(self), ball, stroke.angle_deg, stroke.speed);
    self->in_hand[ball] = false;
    self->state.extra_strikes++;
}

void billiards_handle_stroke(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const stroke_t *stroke = as_stroke(message);
    double max_speed = self->book->layout.max_speed;
    bool is_extra = self->state.phase == PHASE_ROLLING;
    const char *refusal = is_extra ? billiards_extra_strike_refusal(self, sender, call->scratch)
                                   : billiards_turn_refusal(self, sender, call->scratch);
    if (refusal) {
        world_refuse(call, message, "%s", refusal);
        return;
    }
    if (stroke->speed <= 0 || stroke->speed > max_speed) {
        world_refuse(call, message, "a speed is above 0 and at most %.9g m/s, not %.9g", max_speed, stroke->speed);
        return;
    }
    if (is_extra) {
        strike_again(self, billiards_ball_of(self, sender), *stroke);
    } else {
        billiards_strike(self, call->tick, *stroke);
    }
    world_reply(call, message, MUSTER_AGREE, message->content);
    billiards_announce(self, call, "all");
}

void billiards_handle_placement(billiards_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    vec3_t at = {as_placement(message)->x, as_placement(message)->y, 0};
    const char *refusal = billiards_turn_refusal(self, sender, call->scratch);
    refusal = refusal ? refusal : billiards_place(self, at, call->scratch);
    if (refusal) {
        world_refuse(call, message, "%s", refusal);
    } else {
        world_reply(call, message, MUSTER_AGREE, message->content);
        billiards_announce(self, call, "all");
    }
}

/* A cluster may take several impacts between the same two balls to come apart, all in one instant. */
static bool is_logged(const billiards_t *self, const contact_t *contact)
{
    for (size_t i = self->state.contacts.count; i-- > 0 && self->state.contacts.items[i].time_s == contact->time_s;) {
        const contact_t *earlier = &self->state.contacts.items[i];
        if (earlier->ball == contact->ball && earlier->with == contact->with && earlier->other == contact->other) {
            return true;
        }
    }
    return false;
}

static void log_contact(billiards_t *self, world_call_t *call, contact_t contact)
{
    if (is_logged(self, &contact)) {
        return;
    }
    self->state.contacts.items = alloc_reserve(self->state.contacts.items, &self->contact_capacity,
                                               self->state.contacts.count + 1, sizeof contact);
    self->state.contacts.items[self->state.contacts.count++] = contact;
    if (contact.with == OBSTACLE_POCKET) {
        ++*(contact.ball == self->state.board.turn ? &self->state.tally.in_offs : &self->state.tally.pots);
    }
    world_send(call, MUSTER_INFORM, REFEREE_NAME, contact_content(&contact));
}

void billiards_step(billiards_t *self, world_call_t *call)
{
    if (self->state.phase != PHASE_ROLLING) {
        return;
    }
    bool has_grants = self->book->privileges.count > 0;
    situation_t before = has_grants ? billiards_situation(self, call->scratch) : (situation_t){0};
    self->state.rolled_ticks++;
    impact_t impact;
    while (shot_advance(&self->shot, billiards_table(self), billiards_clock(self), &impact)) {
        log_contact(self, call, observe_impact(&self->shot, &impact));
    }
    if (shot_is_over(&self->shot)) {
        self->state.phase = PHASE_JUDGING;
        billiards_announce(self, call, "all");
    } else if (has_grants) { /* a contact may have changed a condition */
        situation_t after = billiards_situation(self, call->scratch);
        if (!billiards_same_privileges(&before, &after)) {
            billiards_announce(self, call, "all");
        }
    }
}
