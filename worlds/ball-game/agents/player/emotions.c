#include "agents/player/emotions.h"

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
static void set_level(player_memory_t *memory, size_t emotion, double level)
{
    level = round(maths_max(-1, maths_min(level, 1)) * 1e12) / 1e12 + 0.0; /* the sum turns -0 into 0 */
    memory->has_news = memory->news = memory->news || level != memory->emotions.items[emotion];
    memory->emotions.items[emotion] = level;
}

/* An emotion that the rules have gained starts at 0, and one that they have lost is forgotten. */
static void adopt_emotions(player_memory_t *memory, const rules_t *rules, arena_t *arena)
{
    const player_memory_t old = *memory;
    memory->has_news = memory->news = true;
    memory->emotions.count = memory->shown.count = rules->emotions.count;
    memory->emotions.names = memory->shown.names = rules->emotions.names;
    memory->emotions.items = ARENA_NEW(arena, double, rules->emotions.count);
    memory->shown.items = ARENA_NEW(arena, int64_t, rules->emotions.count);
    for (size_t i = 0; i < old.emotions.count; i++) {
        size_t emotion = rules_find_emotion(rules, old.emotions.names[i]);
        if (emotion != NO_EMOTION) {
            memory->emotions.items[emotion] = old.emotions.items[i];
            memory->shown.items[emotion] = i < old.shown.count ? old.shown.items[i] : 0;
        }
    }
}

static void decay(muster_turn_t *turn, const rules_t *rules)
{
    player_memory_t *memory = turn->memory;
    double elapsed_s = maths_max(0, (double)turn->tick - (double)memory->felt_at) / turn->config->tick_rate;
    for (size_t i = 0; i < rules->emotions.count; i++) {
        double rate = rules->emotions.items[i].decay;
        set_level(memory, i, memory->emotions.items[i] * maths_exp(-rate * elapsed_s));
    }
    memory->felt_at = turn->tick;
}

void emotions_refresh(muster_turn_t *turn)
{
    const player_cache_t *self = turn->cache;
    player_memory_t *memory = turn->memory;
    if (!are_same(memory->emotions.names, memory->emotions.count, self->rules) ||
        memory->shown.count != memory->emotions.count) {
        adopt_emotions(memory, self->rules, turn->arena);
    }
    decay(turn, self->rules);
}

static void change_level(muster_turn_t *turn, const char *emotion, double change)
{
    const player_cache_t *self = turn->cache;
    player_memory_t *memory = turn->memory;
    size_t index = rules_find_emotion(self->rules, emotion);
    set_level(memory, index, memory->emotions.items[index] + change);
}

static void change_levels(muster_turn_t *turn, const char *const *emotions, const double *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        change_level(turn, emotions[i], changes[i]);
    }
}

void emotions_apply_incident(muster_turn_t *turn, const incident_t *incident)
{
    const player_cache_t *self = turn->cache;
    for (size_t i = 0; i < self->rules->emotion_rules.count; i++) {
        const emotion_rule_t *rule = &self->rules->emotion_rules.items[i];
        if (rule->event != incident->event) {
            continue;
        }
        if (strcmp(incident->player, turn->config->name) == 0) {
            change_levels(turn, rule->own.names, rule->own.items, rule->own.count);
        } else if (incident->team == self->side) {
            change_levels(turn, rule->teammates.names, rule->teammates.items, rule->teammates.count);
        } else {
            change_levels(turn, rule->opponents.names, rule->opponents.items, rule->opponents.count);
        }
    }
}

void emotions_apply_contagion(muster_turn_t *turn, const display_t *display)
{
    const player_cache_t *self = turn->cache;
    const player_memory_t *memory = turn->memory;
    relation_t source = display->team == self->side ? RELATION_TEAMMATE : RELATION_OPPONENT;
    for (size_t i = 0; i < self->rules->contagion.count; i++) {
        const contagion_rule_t *rule = &self->rules->contagion.items[i];
        if (rule->source == source && strcasecmp(rule->emotion, display->emotion) == 0 &&
            vec2_distance(memory->at, display->at) <= rule_base_range(self->rule_base, i)) {
            change_level(turn, rule->moves ? rule->moves : rule->emotion,
                         display->extreme == EXTREME_HIGH ? rule->weight : -rule->weight);
        }
    }
}

void emotions_show(muster_turn_t *turn)
{
    const player_cache_t *self = turn->cache;
    player_memory_t *memory = turn->memory;
    for (size_t i = 0; i < memory->emotions.count; i++) {
        int extreme = emotion_extreme(&self->rules->emotions.items[i], memory->emotions.items[i]);
        if (extreme != 0 && extreme != memory->shown.items[i]) {
            display_t display = {memory->emotions.names[i], extreme > 0 ? EXTREME_HIGH : EXTREME_LOW, self->side,
                                 memory->at};
            muster_send(turn, MUSTER_INFORM, ALL_PLAYERS, NULL, display_content(&display));
        }
        memory->shown.items[i] = extreme;
    }
}

void emotions_report(muster_turn_t *turn)
{
    player_memory_t *memory = turn->memory;
    if (memory->news) {
        mood_t mood = {{memory->emotions.items, memory->emotions.count, memory->emotions.names}};
        muster_send(turn, MUSTER_INFORM, ENVIRONMENT_NAME, NULL, mood_content(&mood));
    }
    memory->has_news = memory->news = false;
}
