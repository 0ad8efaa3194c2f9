#include "agents/player/player.h"

#include "agents/player/emotions.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

static void release(void *cache)
{
    player_cache_t *self = cache;
    rule_base_destroy(&self->rule_base);
    free(self);
}

static void *configure(const muster_config_t *config, problem_t *problem)
{
    side_t side = SIDE_RED;
    if (!side_parse(config->team, &side)) {
        problem_write(problem, "a player's team is red or blue");
        return NULL;
    }
    arena_t scratch = {0};
    const char *blamed = NULL;
    rule_base_t *rule_base = rule_base_new(config->settings, side, &scratch, &blamed, problem);
    player_cache_t *self = NULL;
    if (rule_base) {
        self = alloc_zeroed(1, sizeof *self);
        *self = (player_cache_t){side, rules_of(config->settings, side), rule_base};
    } else {
        problem_write_prefix(problem, "%s: ", blamed);
    }
    arena_release(&scratch);
    return self;
}

static void start(muster_turn_t *turn)
{
    muster_subscribe(turn, OUTLOOK_TYPE, 1);
}

/* Notes what the rule says, and what the emotions made of it, since both may have changed when somebody looks. */
static void explain(muster_turn_t *turn, size_t index, player_choice_t *choice)
{
    const player_cache_t *self = turn->cache;
    const player_memory_t *memory = turn->memory;
    const reactive_rule_t *rule = &self->rules->reactive.items[index];
    choice->when = rule->when;
    choice->strengthened_by.items = ARENA_NEW(turn->arena, const char *, rule->links.count);
    choice->weakened_by.items = ARENA_NEW(turn->arena, const char *, rule->links.count);
    for (size_t i = 0; i < rule->links.count; i++) {
        int push = rule_base_push(self->rule_base, index, i, memory->emotions.items);
        if (push == 0) {
            continue;
        }
        bool is_high = (push > 0) == (rule->links.items[i] == LINK_KIND_U);
        const char *cause = arena_format(turn->arena, "%s %s", is_high ? "high" : "low", rule->links.names[i]);
        if (push > 0) {
            choice->strengthened_by.items[choice->strengthened_by.count++] = cause;
        } else {
            choice->weakened_by.items[choice->weakened_by.count++] = cause;
        }
    }
    choice->has_strengthened_by = choice->strengthened_by.count > 0;
    choice->has_weakened_by = choice->weakened_by.count > 0;
}

/* Each rule is drawn with a probability proportional to its strength. With none the player does nothing. */
static player_choice_t draw(muster_turn_t *turn, const rules_t *rules, const double *strengths)
{
    player_choice_t choice = {.matching = {.items = ARENA_NEW(turn->arena, double, rules->reactive.count),
                                           .names = ARENA_NEW(turn->arena, const char *, rules->reactive.count)}};
    double total = 0;
    for (size_t i = 0; i < rules->reactive.count; i++) {
        if (strengths[i] > 0) {
            choice.matching.names[choice.matching.count] = rules->reactive.names[i];
            choice.matching.items[choice.matching.count++] = strengths[i];
            total += strengths[i];
        }
    }
    size_t fired = 0;
    double left = random_between(&turn->random, 0, total);
    for (size_t i = 0; i < rules->reactive.count && left >= 0; i++) {
        if (strengths[i] > 0) {
            fired = i;
            choice.fired = rules->reactive.names[i];
            choice.action = rules->reactive.items[i].action;
            left -= strengths[i];
        }
    }
    if (choice.fired) {
        explain(turn, fired, &choice);
    }
    return choice;
}

/* Emotions are shown only here, so that contagion spreads a step at a time and cannot echo within a tick. */
static void choose(muster_turn_t *turn, const muster_message_t *message)
{
    if (!message_is_from_environment(message)) {
        return;
    }
    const player_cache_t *self = turn->cache;
    const outlook_t *outlook = as_outlook(message);
    player_memory_t *memory = turn->memory;
    emotions_refresh(turn);
    double *strengths = ARENA_NEW(turn->arena, double, self->rules->reactive.count);
    rule_base_strengths(self->rule_base, outlook, memory->emotions.items, strengths);
    memory->at = outlook->at;
    memory->has_intention = true;
    memory->intention = draw(turn, self->rules, strengths);
    memory->intention.mode = outlook->mode;
    play_t play = {memory->intention.action, memory->intention.fired};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, play_content(&play));
    emotions_show(turn);
}

/* The user may send an incident, but one from another player is ignored. */
static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    if (message_is_from_environment(message) || strcmp(message->sender, USER_NAME) == 0) {
        emotions_refresh(turn);
        emotions_apply_incident(turn, as_incident(message));
    }
}

static void see(muster_turn_t *turn, const muster_message_t *message)
{
    emotions_refresh(turn);
    emotions_apply_contagion(turn, as_display(message));
}

static void report(muster_turn_t *turn)
{
    emotions_refresh(turn);
    emotions_report(turn);
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, OUTLOOK_TYPE, choose},
    {MUSTER_INFORM, INCIDENT_TYPE, hear},
    {MUSTER_INFORM, DISPLAY_TYPE, see},
    {0},
};

const muster_role_t ball_game_player_role = {
    .settings = BALL_GAME_SETTINGS_TYPE,
    .memory = PLAYER_MEMORY_TYPE,
    .configure = configure,
    .release = release,
    .start = start,
    .handlers = handlers,
    .act = report,
    .shares_cache = true,
};
