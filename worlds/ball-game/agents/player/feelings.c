#include "agents/player/feelings.h"

#include <muster/maths.h>
#include <string.h>

static bool are_same(const char *const *names, size_t count, const rules_t *rules)
{
    bool same = count == rules->emotions.count;
    for (size_t i = 0; same && i < count; i++) {
        same = strcmp(names[i], rules->emotions.names[i]) == 0;
    }
    return same;
}

/* Rounded, so that three steps of 0.1 come to 0.3 and not to a hair above that threshold. */
static void set_level(mind_t *mind, size_t emotion, double level)
{
    level = round(maths_max(-1, maths_min(level, 1)) * 1e12) / 1e12 + 0.0; /* the sum turns -0 into 0 */
    mind->has_news = mind->news = mind->news || level != mind->emotions.items[emotion];
    mind->emotions.items[emotion] = level;
}

/* An emotion that the rules have gained starts at 0, and one that they have lost is forgotten. */
static void adopt_emotions(mind_t *mind, const rules_t *rules, arena_t *arena)
{
    const mind_t old = *mind;
    mind->has_news = mind->news = true;
    mind->emotions.count = mind->shown.count = rules->emotions.count;
    mind->emotions.names = mind->shown.names = rules->emotions.names;
    mind->emotions.items = ARENA_NEW(arena, double, rules->emotions.count);
    mind->shown.items = ARENA_NEW(arena, int64_t, rules->emotions.count);
    for (size_t i = 0; i < old.emotions.count; i++) {
        size_t emotion = rules_find_emotion(rules, old.emotions.names[i]);
        if (emotion != NO_EMOTION) {
            mind->emotions.items[emotion] = old.emotions.items[i];
            mind->shown.items[emotion] = i < old.shown.count ? old.shown.items[i] : 0;
        }
    }
}

static void decay(muster_turn_t *turn, const rules_t *rules)
{
    mind_t *mind = turn->memory;
    double elapsed_s = maths_max(0, (double)turn->tick - (double)mind->felt_at) / turn->config->tick_rate;
    for (size_t i = 0; i < rules->emotions.count; i++) {
        double rate = rules->emotions.items[i].decay;
        set_level(mind, i, mind->emotions.items[i] * maths_exp(-rate * elapsed_s));
    }
    mind->felt_at = turn->tick;
}

void feelings_refresh(muster_turn_t *turn)
{
    const character_t *self = turn->cache;
    mind_t *mind = turn->memory;
    if (!are_same(mind->emotions.names, mind->emotions.count, self->rules) ||
        mind->shown.count != mind->emotions.count) {
        adopt_emotions(mind, self->rules, turn->arena);
    }
    decay(turn, self->rules);
}

static void stir(muster_turn_t *turn, const char *emotion, double change)
{
    const character_t *self = turn->cache;
    mind_t *mind = turn->memory;
    size_t index = rules_find_emotion(self->rules, emotion);
    set_level(mind, index, mind->emotions.items[index] + change);
}

static void stir_each(muster_turn_t *turn, const char *const *emotions, const double *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        stir(turn, emotions[i], changes[i]);
    }
}

void feelings_react(muster_turn_t *turn, const incident_t *incident)
{
    const character_t *self = turn->cache;
    for (size_t i = 0; i < self->rules->emotion_rules.count; i++) {
        const emotion_rule_t *rule = &self->rules->emotion_rules.items[i];
        if (rule->event != incident->event) {
            continue;
        }
        if (strcmp(incident->player, turn->config->name) == 0) {
            stir_each(turn, rule->own.names, rule->own.items, rule->own.count);
        } else if (incident->team == self->side) {
            stir_each(turn, rule->teammates.names, rule->teammates.items, rule->teammates.count);
        } else {
            stir_each(turn, rule->opponents.names, rule->opponents.items, rule->opponents.count);
        }
    }
}

void feelings_catch(muster_turn_t *turn, const display_t *display)
{
    const character_t *self = turn->cache;
    const mind_t *mind = turn->memory;
    relation_t source = display->team == self->side ? RELATION_TEAMMATE : RELATION_OPPONENT;
    for (size_t i = 0; i < self->rules->contagion.count; i++) {
        const contagion_rule_t *rule = &self->rules->contagion.items[i];
        if (rule->source == source && strcasecmp(rule->emotion, display->emotion) == 0 &&
            vec2_distance(mind->at, display->at) <= playbook_range(self->book, i)) {
            stir(turn, rule->moves ? rule->moves : rule->emotion,
                 display->extreme == EXTREME_HIGH ? rule->weight : -rule->weight);
        }
    }
}

void feelings_show(muster_turn_t *turn)
{
    const character_t *self = turn->cache;
    mind_t *mind = turn->memory;
    for (size_t i = 0; i < mind->emotions.count; i++) {
        int extreme = emotion_extreme(&self->rules->emotions.items[i], mind->emotions.items[i]);
        if (extreme != 0 && extreme != mind->shown.items[i]) {
            display_t display = {mind->emotions.names[i], extreme > 0 ? EXTREME_HIGH : EXTREME_LOW, self->side,
                                 mind->at};
            muster_send(turn, MUSTER_INFORM, ALL_PLAYERS, NULL, display_content(&display));
        }
        mind->shown.items[i] = extreme;
    }
}

void feelings_report(muster_turn_t *turn)
{
    mind_t *mind = turn->memory;
    if (mind->news) {
        mood_t mood = {{mind->emotions.items, mind->emotions.count, mind->emotions.names}};
        muster_send(turn, MUSTER_INFORM, ENVIRONMENT_NAME, NULL, mood_content(&mood));
    }
    mind->has_news = mind->news = false;
}
