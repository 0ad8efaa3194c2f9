#include "common/rule_checks.h"

#include <muster/alloc.h>
#include <muster/names.h>
#include <muster/suggestion.h>

/* A dotted path ignores letter case, so it could not tell such names apart. */
static bool check_distinct(const rule_checker_t *self, const char *place, const char *const *names, size_t count)
{
    size_t repeat = names_find_repeat(names, count);
    return repeat == count ||
           REJECT(self, arena_format(self->scratch, "%s.%s", place, names[repeat]), "it is given twice");
}

static bool check_names(const rule_checker_t *self)
{
    const rules_t *rules = self->rules;
    return check_distinct(self, PLACE(self, "%s", "emotions"), rules->emotions.names, rules->emotions.count) &&
           check_distinct(self, PLACE(self, "%s", "reactive"), rules->reactive.names, rules->reactive.count) &&
           check_distinct(self, PLACE(self, "%s", "emotion_rules"), rules->emotion_rules.names,
                          rules->emotion_rules.count) &&
           check_distinct(self, PLACE(self, "%s", "contagion"), rules->contagion.names, rules->contagion.count);
}

static bool check_emotions(const rule_checker_t *self)
{
    for (size_t i = 0; i < self->rules->emotions.count; i++) {
        const emotion_t *emotion = &self->rules->emotions.items[i];
        const char *name = self->rules->emotions.names[i];
        if (emotion->lower > emotion->upper) {
            return REJECT(self, PLACE(self, "emotions.%s", name), "the lower threshold, %g, is above the upper, %g",
                          emotion->lower, emotion->upper);
        }
    }
    return true;
}

static bool check_declared(const rule_checker_t *self, const char *place, const char *emotion)
{
    if (rules_find_emotion(self->rules, emotion) != NO_EMOTION) {
        return true;
    }
    suggestion_t meant = {.word = emotion};
    suggestion_offer_each(&meant, self->rules->emotions.names, self->rules->emotions.count);
    return REJECT(self, place, "unknown emotion \"%s\"%s", emotion, suggestion_hint(&meant));
}

/* The keys of the map at `place`. */
static bool check_keys(const rule_checker_t *self, const char *place, const char *const *emotions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!check_declared(self, arena_format(self->scratch, "%s.%s", place, emotions[i]), emotions[i])) {
            return false;
        }
    }
    return check_distinct(self, place, emotions, count);
}

static bool check_reactive_rules(const rule_checker_t *self)
{
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        const reactive_rule_t *rule = &self->rules->reactive.items[i];
        const char *name = self->rules->reactive.names[i];
        if (!mode_allows(rule->mode, rule->action)) {
            return REJECT(self, PLACE(self, "reactive.%s.action", name), "the mode \"%s\" has no action \"%s\"",
                          PLAY_MODE_TYPE->words[rule->mode], ACTION_TYPE->words[rule->action]);
        }
        if (!check_keys(self, PLACE(self, "reactive.%s.links", name), rule->links.names, rule->links.count)) {
            return false;
        }
    }
    return true;
}

static bool check_emotion_rules(const rule_checker_t *self)
{
    for (size_t i = 0; i < self->rules->emotion_rules.count; i++) {
        const emotion_rule_t *rule = &self->rules->emotion_rules.items[i];
        const char *name = self->rules->emotion_rules.names[i];
        if (!check_keys(self, PLACE(self, "emotion_rules.%s.own", name), rule->own.names, rule->own.count) ||
            !check_keys(self, PLACE(self, "emotion_rules.%s.teammates", name), rule->teammates.names,
                        rule->teammates.count) ||
            !check_keys(self, PLACE(self, "emotion_rules.%s.opponents", name), rule->opponents.names,
                        rule->opponents.count)) {
            return false;
        }
    }
    return true;
}

static bool check_contagion(const rule_checker_t *self)
{
    for (size_t i = 0; i < self->rules->contagion.count; i++) {
        const contagion_rule_t *rule = &self->rules->contagion.items[i];
        const char *name = self->rules->contagion.names[i];
        if (!check_declared(self, PLACE(self, "contagion.%s.emotion", name), rule->emotion) ||
            (rule->moves && !check_declared(self, PLACE(self, "contagion.%s.moves", name), rule->moves))) {
            return false;
        }
    }
    return true;
}

bool check_rule_structure(const rule_checker_t *self)
{
    return check_names(self) && check_emotions(self) && check_reactive_rules(self) && check_emotion_rules(self) &&
           check_contagion(self);
}

bool check_rule_coverage(const rule_checker_t *self, const bool *can_fire)
{
    static const action_t vital[] = {ACTION_GET_UP, ACTION_GET_BALL};
    unsigned modes = 0;
    unsigned actions = 0;
    for (size_t i = 0; i < self->rules->reactive.count; i++) {
        if (can_fire[i]) {
            modes |= 1U << self->rules->reactive.items[i].mode;
            actions |= 1U << self->rules->reactive.items[i].action;
        }
    }
    const char *place = PLACE(self, "%s", "reactive");
    for (size_t mode = 0; mode < PLAY_MODE_COUNT; mode++) {
        if (!(modes >> mode & 1U)) {
            return REJECT(self, place, "the mode \"%s\" needs a rule that can fire", PLAY_MODE_TYPE->words[mode]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(vital); i++) {
        if (!(actions >> vital[i] & 1U)) {
            return REJECT(self, place, "the action \"%s\" needs a rule that can fire", ACTION_TYPE->words[vital[i]]);
        }
    }
    return true;
}
