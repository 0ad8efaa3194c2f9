#include "broker/sniffer/filter.h"

#include "common/alloc.h"

#include <fnmatch.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

const char *filter_flag(filter_kind_t kind)
{
    static const char *const flags[] = {"from", "to", "agent", "performative", "subject", "conversation", "exclude"};
    return flags[kind];
}

bool words_contain(words_t self, const char *word)
{
    return names_find(self.items, self.count, word) < self.count;
}

void words_add_addresses(words_t *self, arena_t *arena, const char *name, const char *role, const char *team)
{
    const char *addresses[] = {name, arena_format(arena, "role:%s", role),
                               team ? arena_format(arena, "team:%s", team) : NULL};
    for (size_t i = 0; i < COUNT_OF(addresses) && addresses[i]; i++) {
        if (i > 0 && words_contain(*self, addresses[i])) {
            continue;
        }
        if ((self->count & (self->count - 1)) == 0) { /* the room doubles at each power of two */
            const char **items = ARENA_NEW(arena, const char *, 2 * self->count + 1);
            for (size_t j = 0; j < self->count; j++) {
                items[j] = self->items[j];
            }
            self->items = items;
        }
        self->items[self->count++] = addresses[i];
    }
}

bool filter_set_conditions(filter_t *self, arena_t *arena, words_t texts, problem_t *problem)
{
    condition_t *conditions = ARENA_NEW(arena, condition_t, texts.count);
    for (size_t i = 0; i < texts.count; i++) {
        if (!condition_parse(arena, texts.items[i], &conditions[i], problem)) {
            return problem_prefix(problem, "--where: ");
        }
    }
    self->conditions = conditions;
    self->condition_count = texts.count;
    return true;
}

bool filter_set_ticks(filter_t *self, const char *range, problem_t *problem)
{
    char *first = alloc_string(range);
    char *dots = strstr(first, "..");
    const char *last = dots ? dots + 2 : first;
    if (dots) {
        *dots = '\0';
    }
    self->has_ticks = true;
    self->first_tick = 0;
    self->last_tick = INT64_MAX;
    bool read = (first[0] || last[0]) && (!first[0] || text_to_int(first, &self->first_tick)) &&
                (!last[0] || text_to_int(last, &self->last_tick));
    free(first);
    return (read && self->first_tick >= 0 && self->first_tick <= self->last_tick) ||
           problem_set(problem, "--ticks: expected a range such as 100..200, 100.., ..200 or 100, not \"%s\"", range);
}

static bool matches(const char *pattern, const char *text)
{
    return text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

static bool selects(filter_kind_t kind, const char *pattern, const message_t *message)
{
    switch (kind) {
    case FILTER_FROM:
        return matches(pattern, message->sender);
    case FILTER_TO:
        return matches(pattern, message->receiver);
    case FILTER_AGENT:
        return matches(pattern, message->sender) || matches(pattern, message->receiver);
    case FILTER_PERFORMATIVE:
        return fnmatch(pattern, performative_name(message->performative), FNM_CASEFOLD) == 0;
    case FILTER_SUBJECT:
        return matches(pattern, message->subject);
    case FILTER_CONVERSATION:
        return matches(pattern, message->conversation);
    default:
        return selects(FILTER_AGENT, pattern, message) || selects(FILTER_PERFORMATIVE, pattern, message) ||
               selects(FILTER_SUBJECT, pattern, message);
    }
}

bool filter_passes(const filter_t *self, const message_t *message)
{
    if (self->has_ticks && (message->tick < self->first_tick || message->tick > self->last_tick)) {
        return false;
    }
    for (size_t i = 0; i < self->condition_count; i++) {
        if (!condition_holds(&self->conditions[i], &message->fields)) {
            return false;
        }
    }
    for (filter_kind_t kind = 0; kind < FILTER_KINDS; kind++) {
        words_t patterns = self->patterns[kind];
        bool selected = false;
        for (size_t i = 0; i < patterns.count && !selected; i++) {
            selected = selects(kind, patterns.items[i], message);
        }
        if (patterns.count > 0 && selected == (kind == FILTER_EXCLUDE)) {
            return false;
        }
    }
    return true;
}

static bool is_among(suggestion_t *pattern, words_t words, int flags)
{
    for (size_t i = 0; i < words.count; i++) {
        if (fnmatch(pattern->word, words.items[i], flags) == 0) {
            return true;
        }
        suggestion_offer(pattern, words.items[i]);
    }
    return false;
}

static bool can_match(filter_kind_t kind, suggestion_t *pattern, words_t agents, words_t subjects)
{
    const char *others[] = {ENVIRONMENT_NAME, USER_NAME, "all"};
    const char *performatives[PERFORMATIVE_COUNT];
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        performatives[i] = performative_name((performative_t)i);
    }
    bool any = kind == FILTER_EXCLUDE;
    bool names_agent = any || kind <= FILTER_AGENT;
    bool may_be_unknown = kind != FILTER_FROM && strpbrk(pattern->word, "*?["); /* a receiver need not exist */
    return kind == FILTER_CONVERSATION ||
           (names_agent &&
            (may_be_unknown || is_among(pattern, agents, 0) || is_among(pattern, (words_t){others, 3}, 0))) ||
           ((any || kind == FILTER_SUBJECT) && is_among(pattern, subjects, 0)) ||
           ((any || kind == FILTER_PERFORMATIVE) &&
            is_among(pattern, (words_t){performatives, PERFORMATIVE_COUNT}, FNM_CASEFOLD));
}

bool filter_check(const filter_t *self, words_t agents, words_t subjects, problem_t *problem)
{
    for (filter_kind_t kind = 0; kind < FILTER_KINDS; kind++) {
        for (size_t i = 0; i < self->patterns[kind].count; i++) {
            suggestion_t pattern = {.word = self->patterns[kind].items[i]};
            if (!can_match(kind, &pattern, agents, subjects)) {
                return problem_set(problem, "--%s: nothing in this run is called \"%s\"%s", filter_flag(kind),
                                   pattern.word, suggestion_hint(&pattern));
            }
        }
    }
    return true;
}
