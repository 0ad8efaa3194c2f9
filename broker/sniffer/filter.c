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
    static const char *const flags[] = {"from",    "to",           "agent",    "performative",
                                        "subject", "conversation", "protocol", "exclude"};
    return flags[kind];
}

bool words_contain(words_t self, const char *word)
{
    return names_find(self.items, self.count, word) < self.count;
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

static bool matches_agent(const filter_t *self, const char *pattern, const char *name)
{
    enum { PREFIX_LENGTH = 5 };
    bool is_role = strncmp(pattern, "role:", PREFIX_LENGTH) == 0;
    bool is_group = is_role || strncmp(pattern, "team:", PREFIX_LENGTH) == 0;
    const listed_entry_t *entry = is_group ? listing_find(self->agents, name, &(int64_t){0}) : NULL;
    return entry ? matches(pattern + PREFIX_LENGTH, is_role ? entry->role : entry->team) : matches(pattern, name);
}

static bool selects(const filter_t *self, filter_kind_t kind, const char *pattern, const message_t *message)
{
    switch (kind) {
    case FILTER_FROM:
        return matches_agent(self, pattern, message->sender);
    case FILTER_TO:
        return matches(pattern, message->receiver);
    case FILTER_AGENT:
        return matches_agent(self, pattern, message->sender) || matches_agent(self, pattern, message->receiver);
    case FILTER_PERFORMATIVE:
        return fnmatch(pattern, performative_name(message->performative), FNM_CASEFOLD) == 0;
    case FILTER_SUBJECT:
        return matches(pattern, message->subject);
    case FILTER_CONVERSATION:
        return matches(pattern, message->conversation);
    case FILTER_PROTOCOL:
        return matches(pattern, message->protocol);
    default:
        return matches(pattern, message->sender) || matches(pattern, message->receiver) ||
               selects(self, FILTER_PERFORMATIVE, pattern, message) || matches(pattern, message->subject);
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
            selected = selects(self, kind, patterns.items[i], message);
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

/* For the names that the listing's sample leaves out, a wildcard is judged by the text before it. */
static bool may_be_unsampled(listing_t agents, const char *pattern)
{
    size_t plain = strcspn(pattern, "*?[");
    for (size_t i = 0; pattern[plain] && i < agents.count; i++) {
        const listed_entry_t *entry = &agents.items[i];
        size_t stem = strlen(entry->name);
        if ((entry->spawns || entry->count > LISTING_SAMPLED) &&
            strncmp(pattern, entry->name, plain < stem ? plain : stem) == 0 &&
            (plain <= stem || (pattern[stem] == '-' && stem + 1 + strspn(pattern + stem + 1, "0123456789") == plain))) {
            return true;
        }
    }
    return listing_find(agents, pattern, &(int64_t){0}) != NULL;
}

static bool can_match(const filter_t *self, filter_kind_t kind, suggestion_t *pattern, words_t agents, words_t subjects)
{
    const char *others[] = {ENVIRONMENT_NAME, USER_NAME, "all"};
    const char *performatives[PERFORMATIVE_COUNT];
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        performatives[i] = performative_name((performative_t)i);
    }
    bool any = kind == FILTER_EXCLUDE;
    bool names_agent = any || kind <= FILTER_AGENT;
    bool may_be_unknown = kind != FILTER_FROM && strpbrk(pattern->word, "*?["); /* a receiver need not exist */
    return kind == FILTER_CONVERSATION || kind == FILTER_PROTOCOL ||
           (names_agent && (may_be_unknown || may_be_unsampled(self->agents, pattern->word) ||
                            is_among(pattern, agents, 0) || is_among(pattern, (words_t){others, 3}, 0))) ||
           ((any || kind == FILTER_SUBJECT) && is_among(pattern, subjects, 0)) ||
           ((any || kind == FILTER_PERFORMATIVE) &&
            is_among(pattern, (words_t){performatives, PERFORMATIVE_COUNT}, FNM_CASEFOLD));
}

bool filter_check(const filter_t *self, words_t subjects, problem_t *problem)
{
    arena_t arena = {0};
    words_t agents;
    agents.items = listing_sample(self->agents, &arena, &agents.count);
    bool is_sound = true;
    for (filter_kind_t kind = 0; kind < FILTER_KINDS; kind++) {
        for (size_t i = 0; is_sound && i < self->patterns[kind].count; i++) {
            suggestion_t pattern = {.word = self->patterns[kind].items[i]};
            is_sound = can_match(self, kind, &pattern, agents, subjects) ||
                       problem_set(problem, "--%s: nothing in this run is called \"%s\"%s", filter_flag(kind),
                                   pattern.word, suggestion_hint(&pattern));
        }
    }
    arena_release(&arena);
    return is_sound;
}
