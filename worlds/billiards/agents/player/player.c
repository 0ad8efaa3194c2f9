#include "agents/player/player.h"

#include "agents/player/planner.h"
#include "common/adjustments.h"
#include "concepts/player-memory.h"

#include <string.h>

static void ask_for_situation(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, situation_content(&(situation_t){0}));
}

static void remember_situation(muster_turn_t *turn, const muster_message_t *message)
{
    player_memory_t *self = turn->memory;
    if (message_is_from_environment(message)) {
        self->beliefs = *as_situation(message);
        self->beliefs.contacts.count = 0; /* only the referee needs them */
    }
}

static void forward_user_request(muster_turn_t *turn, const muster_message_t *request)
{
    player_intention_t *intention = &((player_memory_t *)turn->memory)->intention;
    const player_settings_t *own = turn->config->own_settings;
    if (own->kind != PLAYER_KIND_HUMAN || strcmp(request->sender, USER_NAME) != 0) {
        muster_refuse(turn, request, "only a human player takes a move, and only from the user");
        return;
    }
    intention->errands.items = arena_extend(turn->arena, intention->errands.items, intention->errands.count,
                                            sizeof(player_forwarded_request_t));
    intention->errands.items[intention->errands.count++] =
        (player_forwarded_request_t){request->id, request->conversation};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, USER_NAME, request->content);
}

/* The environment answers requests in their order. Only those forwarded for the user have a conversation. */
static void forward_answer(muster_turn_t *turn, const muster_message_t *answer)
{
    player_intention_t *intention = &((player_memory_t *)turn->memory)->intention;
    if (!message_is_from_environment(answer)) {
        return;
    }
    if (answer->conversation && intention->errands.count > 0) {
        const player_forwarded_request_t *oldest = intention->errands.items++;
        intention->errands.count--;
        muster_message_t request = {.id = oldest->id, .sender = USER_NAME, .conversation = oldest->conversation};
        muster_reply(turn, &request, answer->performative, answer->content);
    } else if (as_reason(answer)) {
        muster_log(turn, "refused: %s", as_reason(answer)->text);
    }
}

static choice_t choose_stroke(muster_turn_t *turn)
{
    player_memory_t *self = turn->memory;
    const player_settings_t *own = turn->config->own_settings;
    const rulebook_t *book = turn->cache;
    if (own->kind == PLAYER_KIND_PLANNER) {
        return planner_choose(turn, &self->beliefs);
    }
    if (own->kind == PLAYER_KIND_SCRIPTED) {
        return (choice_t){.stroke = own->strokes.items[(size_t)self->intention.next_in_script++ % own->strokes.count]};
    }
    double angle_deg = 360 * random_unit(&turn->random);
    return (choice_t){.stroke = {angle_deg, book->layout.max_speed * (1 - random_unit(&turn->random))}};
}

static void strike_when_due(muster_turn_t *turn)
{
    player_memory_t *self = turn->memory;
    const player_settings_t *own = turn->config->own_settings;
    bool is_own_turn =
        self->beliefs.phase == PHASE_AIMING && strcmp(ball_name(self->beliefs.board.turn), turn->config->name) == 0;
    if (!is_own_turn || own->kind == PLAYER_KIND_HUMAN) {
        self->intention.has_strike_at = false;
        return;
    }
    if (!self->intention.has_strike_at) {
        self->intention.has_strike_at = true;
        self->intention.strike_at = turn->tick + muster_ticks(turn->config, own->think_s);
    }
    if (turn->tick < self->intention.strike_at) {
        muster_wake_at(turn, self->intention.strike_at);
        return;
    }
    if (self->beliefs.balls.count != SHOT_BALLS) { /* the memory came from another program */
        ask_for_situation(turn);
        return;
    }
    self->intention.has_strike_at = false;
    adjustments_follow(turn->cache, &self->beliefs);
    choice_t choice = choose_stroke(turn);
    if (choice.moves_ball) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, placement_content(&choice.placement));
    }
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, stroke_content(&choice.stroke));
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, SITUATION_TYPE, remember_situation},
    {MUSTER_REQUEST, STROKE_TYPE, forward_user_request},
    {MUSTER_REQUEST, PLACEMENT_TYPE, forward_user_request},
    {MUSTER_AGREE, STROKE_TYPE, forward_answer},
    {MUSTER_AGREE, PLACEMENT_TYPE, forward_answer},
    {MUSTER_REFUSE, REASON_TYPE, forward_answer},
    {0},
};

const muster_role_t player_role = {
    .settings = BILLIARDS_SETTINGS_TYPE,
    .own_settings = PLAYER_SETTINGS_TYPE,
    .memory = PLAYER_MEMORY_TYPE,
    .configure = rulebook_configure,
    .release = rulebook_release,
    .start = ask_for_situation,
    .handlers = handlers,
    .act = strike_when_due,
};
