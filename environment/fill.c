#include "environment/fill.h"

#include "broker/core/roster.h"

#include <string.h>

static bool are_alike(const agent_entry_t *a, const agent_entry_t *b)
{
    return strcmp(a->role, b->role) == 0 && strcmp(a->team ? a->team : "", b->team ? b->team : "") == 0;
}

static bool fill_entry(const loaded_scenario_t *loaded, agent_entry_t *entry, const char *path, problem_t *problem)
{
    int64_t places = 0;
    if (!loaded->world->headcount) {
        return world_reject(&loaded->setup, path, problem, "the settings of %s give no count; write one",
                            loaded->world->name);
    }
    if (!loaded->world->headcount(&loaded->setup, entry, &places, problem)) {
        return false;
    }
    for (size_t i = 0; i < loaded->scenario->agents.count; i++) {
        const agent_entry_t *other = &loaded->scenario->agents.items[i];
        if (other == entry || other->has_added_at || !are_alike(other, entry)) {
            continue;
        }
        if (other->fill && !other->has_count) {
            return world_reject(&loaded->setup, path, problem, "\"%s\" fills the same places",
                                loaded->scenario->agents.names[i]);
        }
        places -= (int64_t)entry_agent_count(other);
    }
    entry->has_count = true;
    entry->count = places > 0 ? places : 0;
    return true;
}

bool fill_counts(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    for (size_t i = 0; i < loaded->scenario->agents.count; i++) {
        agent_entry_t *entry = &loaded->scenario->agents.items[i];
        const char *path = arena_format(arena, "agents.%s.fill", loaded->scenario->agents.names[i]);
        if (entry->fill && !entry->has_count && !fill_entry(loaded, entry, path, problem)) {
            return false;
        }
    }
    return true;
}
