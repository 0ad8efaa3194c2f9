#include "agents/player/player.h"

#include "agents/player/feelings.h"

#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

static void release(void *cache)
{
    character_t *self = cache;
    playbook_destroy(&self->book);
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
    playbook_t *book = playbook_new(config->settings, side, &scratch, &blamed, problem);
    character_t *self = NULL;
    if (book) {
        self = alloc_zeroed(1, sizeof *self);
        *self = (character_t){side, rules_of(config->settings, side), book};
    } else {
        problem_write_prefix(problem, "%s: ", blamed);
    }
    arena_release(&scratch);
    return self;
}

static void take_the_field(muster_turn_t *turn)
{
    muster_subscribe(turn, OUTLOOK_TYPE, 1);
}

/* Each rule is drawn with a probability proportional to its strength. With none the player does nothing. */
static choice_t draw(muster_turn_t *turn, const rules_t *rules, const double *strengths)
{
    choice_t choice = {.matching = {.items = ARENA_NEW(turn->arena, double, rules->reactive.count),
                                    .names = ARENA_NEW(turn->arena, const char *, rules->reactive.count)}};
    double total = 0;
    for (size_t i = 0; i < rules->reactive.count; i++) {
        if (strengths[i] > 0) {
            choice.matching.names[choice.matching.count] = rules->reactive.names[i];
            choice.matching.items[choice.matching.count++] = strengths[i];
            total += strengths[i];
        }
    }
    double left = random_between(&turn->random, 0, total);
    for (size_t i = 0; i < rules->reactive.count && left >= 0; i++) {
        if (strengths[i] > 0) {
            choice.fired = rules->reactive.names[i];
            choice.action = rules->reactive.items[i].action;
            left -= strengths[i];
        }
    }
    return choice;
}

/* Emotions are shown only here, so that contagion spreads a step at a time and cannot echo within a tick. */
static void choose(muster_turn_t *turn, const muster_message_t *message)
{
    if (!message_is_from_environment(message)) {
        return;
    }
    const character_t *self = turn->cache;
    const outlook_t *outlook = as_outlook(message);
    mind_t *mind = turn->memory;
    feelings_refresh(turn);
    double *strengths = ARENA_NEW(turn->arena, double, self->rules->reactive.count);
    playbook_weigh(self->book, outlook, mind->emotions.items, strengths);
    mind->at = outlook->at;
    mind->has_intention = true;
    mind->intention = draw(turn, self->rules, strengths);
    mind->intention.mode = outlook->mode;
    play_t play = {mind->intention.action, mind->intention.fired};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, play_content(&play));
    feelings_show(turn);
}

/* The user may stage an incident, but another player cannot make one up. */
static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    if (message_is_from_environment(message) || strcmp(message->sender, USER_NAME) == 0) {
        feelings_refresh(turn);
        feelings_react(turn, as_incident(message));
    }
}

static void see(muster_turn_t *turn, const muster_message_t *message)
{
    feelings_refresh(turn);
    feelings_catch(turn, as_display(message));
}

static void report(muster_turn_t *turn)
{
    feelings_refresh(turn);
    feelings_report(turn);
}

static const muster_handler_t handlers[] = {
    {MUSTER_INFORM, OUTLOOK_TYPE, choose},
    {MUSTER_INFORM, INCIDENT_TYPE, hear},
    {MUSTER_INFORM, DISPLAY_TYPE, see},
    {0},
};

const muster_role_t ball_game_player_role = {
    .settings = BALL_GAME_SETTINGS_TYPE,
    .memory = MIND_TYPE,
    .configure = configure,
    .release = release,
    .start = take_the_field,
    .handlers = handlers,
    .act = report,
};
