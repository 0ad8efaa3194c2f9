#include "agents/player/player.h"

#include "agents/player/planner.h"
#include "concepts/player-memory.h"

#include <string.h>

static void look_at_table(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, situation_content(&(situation_t){0}));
}

static void learn_situation(muster_turn_t *turn, const muster_message_t *message)
{
    player_memory_t *self = turn->memory;
    if (message_is_from_environment(message)) {
        self->beliefs = *as_situation(message);
        self->beliefs.contacts.count = 0; /* only the referee needs them */
    }
}

static void play_for_person(muster_turn_t *turn, const muster_message_t *request)
{
    player_intention_t *intention = &((player_memory_t *)turn->memory)->intention;
    const player_settings_t *own = turn->config->own_settings;
    if (own->kind != PLAYER_KIND_HUMAN || strcmp(request->sender, USER_NAME) != 0) {
        muster_refuse(turn, request, "only a human player takes a move, and only from the user");
        return;
    }
    intention->errands.items =
        arena_extend(turn->arena, intention->errands.items, intention->errands.count, sizeof(player_errand_t));
    intention->errands.items[intention->errands.count++] = (player_errand_t){request->id, request->conversation};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, USER_NAME, request->content);
}

/* The table answers requests in their order, and those made for a person are in a conversation of their own. */
static void pass_answer_back(muster_turn_t *turn, const muster_message_t *answer)
{
    player_intention_t *intention = &((player_memory_t *)turn->memory)->intention;
    if (!message_is_from_environment(answer)) {
        return;
    }
    if (answer->conversation && intention->errands.count > 0) {
        const player_errand_t *errand = intention->errands.items++;
        intention->errands.count--;
        muster_message_t request = {.id = errand->id, .sender = USER_NAME, .conversation = errand->conversation};
        muster_reply(turn, &request, answer->performative, answer->content);
    } else if (as_reason(answer)) {
        muster_log(turn, "refused: %s", as_reason(answer)->text);
    }
}

static choice_t choose(muster_turn_t *turn)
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

static void play(muster_turn_t *turn)
{
    player_memory_t *self = turn->memory;
    const player_settings_t *own = turn->config->own_settings;
    bool has_table =
        self->beliefs.phase == PHASE_AIMING && strcmp(ball_name(self->beliefs.board.turn), turn->config->name) == 0;
    if (!has_table || own->kind == PLAYER_KIND_HUMAN) {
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
        look_at_table(turn);
        return;
    }
    self->intention.has_strike_at = false;
    choice_t choice = choose(turn);
    if (choice.moves_ball) {
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, placement_content(&choice.placement));
    }
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, stroke_content(&choice.stroke));
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, SITUATION_TYPE, learn_situation},
    {MUSTER_REQUEST, STROKE_TYPE, play_for_person},
    {MUSTER_REQUEST, PLACEMENT_TYPE, play_for_person},
    {MUSTER_AGREE, STROKE_TYPE, pass_answer_back},
    {MUSTER_AGREE, PLACEMENT_TYPE, pass_answer_back},
    {MUSTER_REFUSE, REASON_TYPE, pass_answer_back},
    {0},
};

const muster_role_t player_role = {
    .settings = BILLIARDS_SETTINGS_TYPE,
    .own_settings = PLAYER_SETTINGS_TYPE,
    .memory = PLAYER_MEMORY_TYPE,
    .configure = rulebook_configure,
    .release = rulebook_release,
    .start = look_at_table,
    .handlers = handlers,
    .act = play,
};
