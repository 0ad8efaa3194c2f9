#include "agents/referee/referee.h"

#include "agents/referee/memory.h"
#include "common/adjustments.h"
#include "common/observe.h"

#include <muster/names.h>

static void ask_for_situation(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_QUERY_REF, ENVIRONMENT_NAME, NULL, situation_content(&(situation_t){0}));
}

/* A referee that is new to the game takes over the score as its predecessor last called it. */
static void learn_situation(muster_turn_t *turn, const muster_message_t *message)
{
    referee_memory_t *self = turn->memory;
    if (!message_is_from_environment(message)) {
        return;
    }
    self->beliefs = *as_situation(message);
    if (!self->has_beliefs) {
        self->intention = (referee_intention_t){.board = self->beliefs.board};
    }
    self->has_beliefs = true;
}

static void learn_contact(muster_turn_t *turn, const muster_message_t *message)
{
    situation_t *beliefs = &((referee_memory_t *)turn->memory)->beliefs;
    if (message_is_from_environment(message)) {
        beliefs->contacts.items =
            arena_extend(turn->arena, beliefs->contacts.items, beliefs->contacts.count, sizeof(contact_t));
        beliefs->contacts.items[beliefs->contacts.count++] = *as_contact(message);
    }
}

static bool has_fired(const referee_intention_t *intention, const rule_t *rule)
{
    return names_find(intention->fired.items, intention->fired.count, rule->name) < intention->fired.count;
}

static void ask_for_respot(muster_turn_t *turn, const rule_t *rule, double ball, double spot, bool in_hand)
{
    const layout_t *layout = &((const rulebook_t *)turn->cache)->layout;
    if (!rulebook_is_index(ball, SHOT_BALLS) || !rulebook_is_index(spot, layout->spot_count)) {
        muster_log(turn, "the rule %s respots ball %g on spot %g, and there is no such ball or spot", rule->name, ball,
                   spot);
        return;
    }
    respot_t respot = {(ball_t)ball, layout->spots[(size_t)spot].name, in_hand};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, respot_content(&respot));
}

/* `seen` holds every cell's value from before the first rule fired. */
static void fire(muster_turn_t *turn, const rule_t *rule, const double *seen)
{
    referee_intention_t *intention = &((referee_memory_t *)turn->memory)->intention;
    rulebook_t *book = turn->cache;
    intention->fired.items = arena_extend(turn->arena, intention->fired.items, intention->fired.count, sizeof(char *));
    intention->fired.items[intention->fired.count++] = rule->name;
    for (const action_t *action = rule->actions; action < rule->actions + rule->action_count; action++) {
        const double *arguments = seen + action->first_argument;
        if (action->kind == ACTION_ASSIGN) {
            sheet_assign(book->sheet, action->variable, arguments[0]);
        } else if (action->kind == ACTION_END_GAME) {
            intention->game_over = true;
        } else {
            ask_for_respot(turn, rule, arguments[0], arguments[1], action->kind == ACTION_RESPOT_IN_HAND);
        }
    }
}

/* The rules act together, on one view of the game, and each at most once in a stroke. Returns that view. */
static const double *follow_protocol(muster_turn_t *turn)
{
    referee_memory_t *self = turn->memory;
    rulebook_t *book = turn->cache;
    double *seen = ARENA_NEW(turn->arena, double, book->cell_count);
    for (size_t cell = 0; cell < book->cell_count; cell++) {
        seen[cell] = sheet_value(book->sheet, cell);
    }
    for (const rule_t *rule = book->rules; rule < book->rules + book->protocol.count; rule++) {
        if (seen[rule->guard] != 0 && !has_fired(&self->intention, rule)) {
            fire(turn, rule, seen);
        }
    }
    self->intention.board = observe_variables(book, turn->arena);
    return seen;
}

/* `seen` is NULL for the opening of the game. */
static void give_verdict(muster_turn_t *turn, const double *seen)
{
    referee_memory_t *self = turn->memory;
    const rulebook_t *book = turn->cache;
    self->has_last_verdict = true;
    self->last_verdict = (verdict_t){.stroke = self->beliefs.stroke,
                                     .points = seen ? seen[book->points] : 0,
                                     .cannon = seen && seen[book->cannon] != 0,
                                     .miss = seen && seen[book->miss] != 0,
                                     .fired = {self->intention.fired.items, self->intention.fired.count},
                                     .board = self->intention.board,
                                     .game_over = self->intention.game_over};
    muster_send(turn, MUSTER_INFORM, ENVIRONMENT_NAME, NULL, verdict_content(&self->last_verdict));
    self->intention = (referee_intention_t){.stroke = self->beliefs.stroke + 1, .board = self->intention.board};
}

static void judge(muster_turn_t *turn)
{
    referee_memory_t *self = turn->memory;
    rulebook_t *book = turn->cache;
    if (self->has_beliefs && self->beliefs.balls.count != SHOT_BALLS) { /* the memory came from another program */
        self->has_beliefs = false;
        ask_for_situation(turn);
    }
    if (!self->has_beliefs) {
        return;
    }
    adjustments_follow(book, &self->beliefs);
    observe_situation(book, &self->beliefs);
    observe_board(book, &self->intention.board);
    referee_memory_update(self, book, turn->arena);
    phase_t phase = self->beliefs.phase;
    if ((phase != PHASE_ROLLING && phase != PHASE_JUDGING) || self->beliefs.stroke < self->intention.stroke) {
        return;
    }
    const double *seen = self->beliefs.stroke > 0 ? follow_protocol(turn) : NULL;
    if (phase == PHASE_JUDGING) {
        give_verdict(turn, seen);
    }
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, SITUATION_TYPE, learn_situation},
    {MUSTER_INFORM, CONTACT_TYPE, learn_contact},
    {0},
};

const muster_role_t referee_role = {
    .settings = BILLIARDS_SETTINGS_TYPE,
    .memory = REFEREE_MEMORY_TYPE,
    .configure = rulebook_configure,
    .release = rulebook_release,
    .start = ask_for_situation,
    .handlers = handlers,
    .act = judge,
};
