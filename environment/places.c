#include "environment/places.h"

#include "broker/core/roster.h"

#include <string.h>

static bool are_alike(const agent_entry_t *a, const agent_entry_t *b)
{
    return strcmp(a->role, b->role) == 0 && strcmp(a->team ? a->team : "", b->team ? b->team : "") == 0;
}

static bool fill_entry(const script_t *script, agent_entry_t *entry, const char *path, problem_t *problem)
{
    int64_t places = 0;
    if (!script->world->headcount) {
        return world_reject(&script->setup, path, problem, "the settings of %s give no count; write one",
                            script->world->name);
    }
    if (!script->world->headcount(&script->setup, entry, &places, problem)) {
        return false;
    }
    for (size_t i = 0; i < script->scenario->agents.count; i++) {
        const agent_entry_t *other = &script->scenario->agents.items[i];
        if (other == entry || other->has_added_at || !are_alike(other, entry)) {
            continue;
        }
        if (other->fill && !other->has_count) {
            return world_reject(&script->setup, path, problem, "\"%s\" fills the same places",
                                script->scenario->agents.names[i]);
        }
        places -= (int64_t)entry_agent_count(other);
    }
    entry->has_count = true;
    entry->count = places > 0 ? places : 0;
    return true;
}

bool places_fill(arena_t *arena, const script_t *script, problem_t *problem)
{
    for (size_t i = 0; i < script->scenario->agents.count; i++) {
        agent_entry_t *entry = &script->scenario->agents.items[i];
        const char *path = arena_format(arena, "agents.%s.fill", script->scenario->agents.names[i]);
        if (entry->fill && !entry->has_count && !fill_entry(script, entry, path, problem)) {
            return false;
        }
    }
    return true;
}
