#include "broker/core/roster.h"

#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

static int compare_agents(const void *a, const void *b)
{
    return strcmp(((const actor_t *)a)->name, ((const actor_t *)b)->name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const cast_name_t *)a)->name, ((const cast_name_t *)b)->name);
}

static void index_names(arena_t *arena, cast_t *self)
{
    self->by_name = ARENA_NEW(arena, cast_name_t, self->count);
    for (size_t i = 0; i < self->count; i++) {
        self->by_name[i] = (cast_name_t){self->actors[i].name, i};
    }
    if (self->initial_count < self->count) {
        qsort(self->by_name, self->count, sizeof *self->by_name, compare_names);
    }
}

static bool check_names(const cast_t *self, const char **blamed, problem_t *problem)
{
    for (size_t i = 0; i < self->count; i++) {
        const char *name = self->by_name[i].name;
        *blamed = self->actors[self->by_name[i].index].entry_name;
        if (!name_is_valid(name)) {
            return problem_set(problem, "the name \"%s\" is longer than %d characters", name, NAME_MAX_LENGTH);
        }
        if (strcmp(name, ENVIRONMENT_NAME) == 0 || strcmp(name, USER_NAME) == 0 || address_is_group(name)) {
            return problem_set(problem, "the name \"%s\" is reserved", name);
        }
        if (i > 0 && strcmp(name, self->by_name[i - 1].name) == 0) {
            return problem_set(problem, "two agents are called \"%s\"", name);
        }
    }
    return true;
}

/* 0 for a value that makes no sense. */
static int64_t per_process(const agent_entry_t *entry)
{
    if (strcasecmp(value_text_or(&entry->per_process, ""), "all") == 0) {
        return CAST_MAX_AGENTS;
    }
    double count = value_real_or(&entry->per_process, 0);
    return count >= 1 && count <= CAST_MAX_AGENTS && count == floor(count) ? (int64_t)count : 0;
}

bool roster_process_range(const actor_t *self, int64_t *first, int64_t *last)
{
    int64_t size = per_process(self->entry);
    if (size <= 1 || !self->entry->has_count) {
        return false;
    }
    *first = (self->number - 1) / size * size + 1;
    *last = *first + size - 1 < self->entry->count ? *first + size - 1 : self->entry->count;
    return true;
}

size_t entry_agent_count(const agent_entry_t *entry)
{
    return entry->has_count ? (size_t)entry->count : 1;
}

size_t entry_process_count(const agent_entry_t *entry)
{
    size_t size = (size_t)per_process(entry);
    return size ? (entry_agent_count(entry) + size - 1) / size : 0;
}

const char *entry_agent_name(arena_t *arena, const char *entry_name, const agent_entry_t *entry, size_t place)
{
    return entry->has_count ? arena_format(arena, "%s-%zu", entry_name, place + 1) : entry_name;
}

/* Appends the agents of the entries that were added, or of those that were not. */
static void expand_entries(arena_t *arena, const scenario_t *scenario, bool added, cast_t *out)
{
    for (size_t i = 0; i < scenario->agents.count; i++) {
        const agent_entry_t *entry = &scenario->agents.items[i];
        const char *name = scenario->agents.names[i];
        if (entry->has_added_at != added) {
            continue;
        }
        for (size_t place = 0; place < entry_agent_count(entry); place++) {
            int64_t number = entry->has_count ? (int64_t)place + 1 : 0;
            out->actors[out->count++] = (actor_t){entry_agent_name(arena, name, entry, place), name, entry, number};
        }
    }
}

bool roster_build(arena_t *arena, const scenario_t *scenario, cast_t *out, const char **blamed, problem_t *problem)
{
    size_t total = 0;
    for (size_t i = 0; i < scenario->agents.count; i++) {
        const agent_entry_t *entry = &scenario->agents.items[i];
        total += entry_agent_count(entry);
        *blamed = scenario->agents.names[i];
        if (per_process(entry) == 0) {
            *blamed = arena_format(arena, "%s.per_process", *blamed);
            return problem_set(problem, "expected a number from 1 to %d, or all", CAST_MAX_AGENTS);
        }
        if (total > CAST_MAX_AGENTS) {
            return problem_set(problem, "a deployment has at most %d agents", CAST_MAX_AGENTS);
        }
    }
    *out = (cast_t){.actors = ARENA_NEW(arena, actor_t, total)};
    expand_entries(arena, scenario, false, out);
    qsort(out->actors, out->count, sizeof *out->actors, compare_agents);
    out->initial_count = out->count;
    expand_entries(arena, scenario, true, out);
    index_names(arena, out);
    return check_names(out, blamed, problem);
}

cast_t roster_initial(arena_t *arena, const cast_t *self)
{
    cast_t initial = {self->actors, self->initial_count, self->initial_count, self->by_name};
    if (initial.count < self->count) {
        index_names(arena, &initial);
    }
    return initial;
}

size_t cast_index(const cast_t *self, const char *name)
{
    const cast_name_t *found =
        bsearch(&(cast_name_t){.name = name}, self->by_name, self->count, sizeof *found, compare_names);
    return found ? found->index : NOBODY;
}

bool roster_find(const cast_t *self, const char *name, size_t *out, problem_t *problem)
{
    *out = cast_index(self, name);
    if (*out != NOBODY) {
        return true;
    }
    suggestion_t meant = {.word = name};
    for (size_t i = 0; i < self->count; i++) {
        suggestion_offer(&meant, self->actors[i].name);
    }
    return problem_set(problem, "no agent is called \"%s\"%s", name, suggestion_hint(&meant));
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

bool roster_check_address(const cast_t *self, const char *address, problem_t *problem)
{
    if (!address_is_group(address)) {
        return roster_find(self, address, &(size_t){0}, problem);
    }
    for (size_t i = 0; i < self->count; i++) {
        if (agent_answers_to(&self->actors[i], address)) {
            return true;
        }
    }
    return problem_set(problem, "no agent is in the group \"%s\"", address);
}
