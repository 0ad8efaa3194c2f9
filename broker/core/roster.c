#include "broker/core/roster.h"

#include "broker/core/roster_index.h"
#include "common/alloc.h"

#include <inttypes.h>
#include <muster/message.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_agents(const void *a, const void *b)
{
    return strcmp(((const actor_t *)a)->name, ((const actor_t *)b)->name);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const named_entry_t *)a)->name, ((const named_entry_t *)b)->name);
}

void roster_bind(cast_t *self, const scenario_t *scenario)
{
    roster_index_t *index = self->index;
    const scenario_t *old = index->scenario;
    for (actor_t *agent = self->actors; agent < self->actors + self->count; agent++) {
        if (agent->entry) {
            size_t place = (size_t)(agent->entry - old->agents.items);
            agent->entry = &scenario->agents.items[place];
            agent->entry_name = scenario->agents.names[place];
        }
    }
    size_t count = scenario->agents.count;
    index->entries = alloc_resize(index->entries, count, sizeof *index->entries);
    index->spawned = alloc_resize(index->spawned, count, sizeof *index->spawned);
    for (size_t i = 0; i < count; i++) {
        index->entries[i] = (named_entry_t){scenario->agents.names[i], i};
        index->spawned[i] = old && i < old->agents.count ? index->spawned[i] : 0;
    }
    qsort(index->entries, count, sizeof *index->entries, compare_entries);
    index->scenario = scenario;
    groups_forget(index);
}

static actor_t agent_of(const cast_t *self, size_t entry, const char *name, int64_t number)
{
    const scenario_t *scenario = self->index->scenario;
    return (actor_t){name, scenario->agents.names[entry], &scenario->agents.items[entry], number, .is_member = true};
}

static bool check_name(const cast_t *self, const char *name, problem_t *problem)
{
    if (!name_is_valid(name)) {
        return problem_set(problem, "the name \"%s\" is longer than %d characters", name, NAME_MAX_LENGTH);
    }
    if (strcmp(name, ENVIRONMENT_NAME) == 0 || strcmp(name, USER_NAME) == 0 || address_is_group(name)) {
        return problem_set(problem, "the name \"%s\" is reserved", name);
    }
    return cast_index(self, name) == NOBODY || problem_set(problem, "two agents are called \"%s\"", name);
}

bool roster_open(cast_t *self, const scenario_t *scenario, const char **blamed, problem_t *problem)
{
    roster_index_t *index = alloc_zeroed(1, sizeof *index);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        index->capacity += scenario->agents.items[i].has_added_at ? 0 : entry_agent_count(&scenario->agents.items[i]);
    }
    *self = (cast_t){.actors = alloc_zeroed(index->capacity, sizeof(actor_t)), .index = index};
    roster_bind(self, scenario);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        const agent_entry_t *entry = &scenario->agents.items[i];
        const char *stem = arena_string(&index->arena, scenario->agents.names[i]);
        for (size_t place = 0; !entry->has_added_at && place < entry_agent_count(entry); place++) {
            self->actors[self->initial_count++] = agent_of(self, i, entry_agent_name(&index->arena, stem, entry, place),
                                                           entry->has_count ? (int64_t)place + 1 : 0);
        }
    }
    qsort(self->actors, self->initial_count, sizeof *self->actors, compare_agents);
    while (self->count < self->initial_count) {
        *blamed = self->actors[self->count].entry_name;
        if (!check_name(self, self->actors[self->count].name, problem)) {
            return false;
        }
        names_enter(self, self->count++);
    }
    return true;
}

void roster_close(cast_t *self)
{
    roster_index_t *index = self->index;
    if (!index) {
        return;
    }
    for (size_t i = self->initial_count; i < self->count; i++) {
        free((char *)self->actors[i].name);
    }
    for (size_t i = 0; i < index->retired.size / sizeof(void *); i++) {
        free(((void **)index->retired.data)[i]);
    }
    buffer_release(&index->retired);
    groups_forget(index);
    arena_release(&index->arena);
    free(index->entries);
    free(index->spawned);
    free(index->names);
    free(index);
    free(self->actors);
    *self = (cast_t){0};
}

/* Adds free indexes at the end. */
static void extend(cast_t *self, size_t count)
{
    roster_index_t *index = self->index;
    if (count > index->capacity) {
        void *old = self->actors;
        self->actors =
            memcpy(alloc_reserve(NULL, &index->capacity, count, sizeof(actor_t)), old, self->count * sizeof(actor_t));
        buffer_append(&index->retired, &old, sizeof old);
    }
    for (; self->count < count; index->free_count++) {
        self->actors[self->count++] = (actor_t){.is_removed = true};
    }
}

static void occupy(cast_t *self, size_t agent, size_t entry, const char *name, int64_t number)
{
    extend(self, agent + 1);
    self->actors[agent] = agent_of(self, entry, alloc_string(name), number);
    self->index->free_count--;
    names_enter(self, agent);
}

static void vacate(cast_t *self, size_t agent)
{
    roster_index_t *index = self->index;
    names_withdraw(self, agent);
    free((char *)self->actors[agent].name);
    self->actors[agent] = (actor_t){.is_removed = true};
    index->free_count++;
    index->first_free = agent < index->first_free ? agent : index->first_free;
}

static bool check_room(const cast_t *self, size_t more, problem_t *problem)
{
    return self->count + more <= CAST_MAX_AGENTS ||
           problem_set(problem,
                       "a run has room for %d agents, with those that were removed in this tick or listed "
                       "in its scenario",
                       CAST_MAX_AGENTS);
}

bool roster_add(cast_t *self, size_t entry, problem_t *problem)
{
    const scenario_t *scenario = self->index->scenario;
    const agent_entry_t *given = &scenario->agents.items[entry];
    arena_t arena = {0};
    bool is_added = check_room(self, entry_agent_count(given), problem);
    for (size_t place = 0; is_added && place < entry_agent_count(given); place++, arena_reset(&arena)) {
        const char *name = entry_agent_name(&arena, scenario->agents.names[entry], given, place);
        is_added = check_name(self, name, problem) &&
                   (!roster_has_had(self, name) || problem_set(problem, "an agent was called \"%s\" before", name));
        if (is_added) {
            occupy(self, self->count, entry, name, given->has_count ? (int64_t)place + 1 : 0);
        }
    }
    arena_release(&arena);
    groups_forget(self->index);
    return is_added;
}

void roster_cut(cast_t *self, size_t count)
{
    for (; self->count > count; self->count--, self->index->free_count--) {
        vacate(self, self->count - 1);
    }
    groups_forget(self->index);
}

static size_t lowest_free(cast_t *self)
{
    roster_index_t *index = self->index;
    while (index->free_count > 0 && self->actors[index->first_free].name) {
        index->first_free++;
    }
    return index->free_count > 0 ? index->first_free : self->count;
}

size_t roster_spawn(cast_t *self, size_t entry, problem_t *problem)
{
    roster_index_t *index = self->index;
    const scenario_t *scenario = index->scenario;
    char name[2 * NAME_MAX_LENGTH];
    int64_t number = scenario->agents.items[entry].count + index->spawned[entry];
    do { /* another entry may have an agent of that very name */
        snprintf(name, sizeof name, "%s-%" PRId64, scenario->agents.names[entry], ++number);
    } while (cast_index(self, name) != NOBODY);
    if (!check_name(self, name, problem) || !check_room(self, index->free_count == 0, problem)) {
        return NOBODY;
    }
    roster_restore_spawned(self, entry, number - scenario->agents.items[entry].count);
    size_t agent = lowest_free(self);
    occupy(self, agent, entry, name, number);
    self->actors[agent].is_member = false;
    return agent;
}

void roster_settle(cast_t *self, size_t agent)
{
    actor_t *actor = &self->actors[agent];
    actor->is_member = !actor->is_removed;
    if (actor->is_removed && actor_is_spawned(actor)) {
        vacate(self, agent);
    }
    groups_forget(self->index);
}

int64_t roster_spawned_count(const cast_t *self, size_t entry)
{
    return self->index->spawned[entry];
}

bool roster_has_spawned(const cast_t *self)
{
    return self->index->has_spawned;
}

void roster_restore_spawned(cast_t *self, size_t entry, int64_t count)
{
    self->index->spawned[entry] = count;
    self->index->has_spawned = true;
}

bool roster_restore(cast_t *self, const char *name, size_t agent, problem_t *problem)
{
    if (agent < self->count || agent > CAST_MAX_AGENTS - (name != NULL)) {
        return problem_set(problem, "its agents are out of order");
    }
    if (!name) {
        extend(self, agent);
        return true;
    }
    int64_t number = 0;
    size_t entry = roster_entry_of(self, name, &number);
    if (entry == NOBODY || !check_name(self, name, problem)) {
        return problem_set(problem, "its agents are not those of its scenario");
    }
    occupy(self, agent, entry, name, number);
    groups_forget(self->index);
    return true;
}
