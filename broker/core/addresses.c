#include "broker/core/addresses.h"

#include "broker/core/roster_index.h"
#include "common/numbered_name.h"

#include <ctype.h>
#include <fnmatch.h>
#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { SUGGESTED_MAX = 256 }; /* names that are compared with a misspelt one */

static size_t home_of(const roster_index_t *index, const char *name)
{
    return XXH3_64bits(name, strlen(name)) & (index->name_capacity - 1);
}

static size_t after(const roster_index_t *index, size_t place)
{
    return (place + 1) & (index->name_capacity - 1);
}

static void put_name(cast_t *roster, size_t agent)
{
    roster_index_t *index = roster->index;
    size_t place = home_of(index, roster->actors[agent].name);
    while (index->names[place]) {
        place = after(index, place);
    }
    index->names[place] = (uint32_t)agent + 1;
}

void names_enter(cast_t *roster, size_t agent)
{
    roster_index_t *index = roster->index;
    if (index->name_capacity >= 2 * index->capacity) {
        put_name(roster, agent);
        return;
    }
    for (index->name_capacity = 16; index->name_capacity < 2 * index->capacity;) {
        index->name_capacity *= 2;
    }
    free(index->names);
    index->names = alloc_zeroed(index->name_capacity, sizeof *index->names);
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->actors[i].name) {
            put_name(roster, i);
        }
    }
}

void names_withdraw(cast_t *roster, size_t agent)
{
    roster_index_t *index = roster->index;
    size_t place = home_of(index, roster->actors[agent].name);
    while (index->names[place] != agent + 1) {
        place = after(index, place);
    }
    index->names[place] = 0;
    for (place = after(index, place); index->names[place]; place = after(index, place)) { /* they may have passed it */
        size_t other = index->names[place] - 1;
        index->names[place] = 0;
        put_name(roster, other);
    }
}

size_t cast_index(const cast_t *self, const char *name)
{
    const roster_index_t *index = self->index;
    for (size_t place = home_of(index, name); index->names && index->names[place]; place = after(index, place)) {
        size_t agent = index->names[place] - 1;
        if (agent < self->count && strcmp(self->actors[agent].name, name) == 0) {
            return agent;
        }
    }
    return NOBODY;
}

static int compare_with_entry(const void *name, const void *entry)
{
    return strcmp(name, ((const named_entry_t *)entry)->name);
}

size_t roster_find_entry(const cast_t *self, const char *name)
{
    const roster_index_t *index = self->index;
    const named_entry_t *found =
        bsearch(name, index->entries, index->scenario->agents.count, sizeof *found, compare_with_entry);
    return found ? found->place : NOBODY;
}

size_t roster_entry_of(const cast_t *self, const char *name, int64_t *number)
{
    const agent_entry_t *entries = self->index->scenario->agents.items;
    size_t entry = roster_find_entry(self, name);
    *number = 0;
    if (entry != NOBODY && !entries[entry].has_count) {
        return entry;
    }
    char stem[NAME_MAX_LENGTH + 1];
    if (!numbered_name_split(name, stem, number)) {
        return NOBODY;
    }
    entry = roster_find_entry(self, stem);
    return entry != NOBODY && *number <= entries[entry].count + self->index->spawned[entry] ? entry : NOBODY;
}

bool roster_has_had(const cast_t *self, const char *name)
{
    int64_t number = 0;
    size_t entry = roster_entry_of(self, name, &number);
    return cast_index(self, name) != NOBODY ||
           (entry != NOBODY && number > self->index->scenario->agents.items[entry].count);
}

/* In a large roster, the candidates are the word's own number in each of the first entries. */
static void suggest_name(const cast_t *self, arena_t *arena, suggestion_t *meant)
{
    for (size_t i = 0; self->count <= SUGGESTED_MAX && i < self->count; i++) {
        if (!self->actors[i].is_removed) {
            suggestion_offer(meant, self->actors[i].name);
        }
    }
    const scenario_t *scenario = self->index->scenario;
    const char *digits = meant->word + strlen(meant->word);
    while (digits > meant->word && isdigit((unsigned char)digits[-1])) {
        digits--;
    }
    for (size_t i = 0; self->count > SUGGESTED_MAX && i < SUGGESTED_MAX && i < scenario->agents.count; i++) {
        const char *name = scenario->agents.names[i];
        name = scenario->agents.items[i].has_count ? arena_format(arena, "%s-%s", name, *digits ? digits : "1") : name;
        size_t agent = cast_index(self, name);
        if (agent != NOBODY && !self->actors[agent].is_removed) {
            suggestion_offer(meant, name);
        }
    }
}

bool roster_find(const cast_t *self, const char *name, size_t *out, problem_t *problem)
{
    *out = cast_index(self, name);
    if (*out != NOBODY && !self->actors[*out].is_removed) {
        return true;
    }
    *out = NOBODY;
    if (roster_has_had(self, name)) {
        return problem_set(problem, "%s has been removed", name);
    }
    arena_t arena = {0};
    suggestion_t meant = {.word = name};
    suggest_name(self, &arena, &meant);
    problem_write(problem, "no agent is called \"%s\"%s", name, suggestion_hint(&meant));
    arena_release(&arena);
    return false;
}

bool address_is_group(const char *address)
{
    return strcmp(address, "all") == 0 || strncmp(address, "team:", 5) == 0 || strncmp(address, "role:", 5) == 0;
}

bool agent_answers_to(const actor_t *self, const char *address)
{
    if (strncmp(address, "team:", 5) == 0) {
        return self->entry->team && strcmp(address + 5, self->entry->team) == 0;
    }
    if (strncmp(address, "role:", 5) == 0) {
        return strcmp(address + 5, self->entry->role) == 0;
    }
    return strcmp(address, "all") == 0 || strcmp(address, self->name) == 0;
}

bool agent_matches(const actor_t *self, const char *pattern)
{
    return agent_answers_to(self, pattern) || fnmatch(pattern, self->name, 0) == 0;
}

bool roster_check_address(const cast_t *self, const char *address, problem_t *problem)
{
    size_t count = 0;
    if (!address_is_group(address)) {
        return roster_find(self, address, &count, problem);
    }
    return (roster_group(self, address, &count) && count > 0) ||
           problem_set(problem, "no agent is in the group \"%s\"", address);
}

bool roster_check_planned_address(const cast_t *self, const char *address, problem_t *problem)
{
    return (address_is_group(address) ? roster_group(self, address, &(size_t){0}) != NULL
                                      : roster_has_had(self, address)) ||
           roster_check_address(self, address, problem);
}

bool roster_check_pattern(const cast_t *self, const char *pattern, problem_t *problem)
{
    if (!strpbrk(pattern, "*?[")) {
        return roster_check_planned_address(self, pattern, problem);
    }
    for (const actor_t *agent = self->actors; agent < self->actors + self->count; agent++) {
        if (agent->name && agent_matches(agent, pattern)) {
            return true;
        }
    }
    return problem_set(problem, "no agent's name fits \"%s\"", pattern);
}
