#include "broker/core/entries.h"

#include <inttypes.h>
#include <string.h>

/* 0 for a value that makes no sense. */
static int64_t per_process(const agent_entry_t *entry)
{
    if (strcasecmp(value_text_or(&entry->per_process, ""), "all") == 0) {
        return CAST_MAX_AGENTS;
    }
    double count = value_real_or(&entry->per_process, 0);
    return count >= 1 && count <= CAST_MAX_AGENTS && count == floor(count) ? (int64_t)count : 0;
}

size_t entry_agent_count(const agent_entry_t *entry)
{
    return entry->has_count ? (size_t)entry->count : 1;
}

size_t entry_agents_per_process(const agent_entry_t *entry)
{
    return entry->has_count ? (size_t)per_process(entry) : 1;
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

bool entries_check_population(const scenario_t *scenario, size_t count, problem_t *problem)
{
    return count <= (size_t)scenario->limits.agents ||
           problem_set(problem, "a run has at most %" PRId64 " agents (limits.agents)", scenario->limits.agents);
}

bool entries_check(arena_t *arena, const scenario_t *scenario, const char **blamed, problem_t *problem)
{
    size_t total = 0;
    for (size_t i = 0; i < scenario->agents.count; i++) {
        const agent_entry_t *entry = &scenario->agents.items[i];
        total += entry->has_added_at ? 0 : entry_agent_count(entry); /* others may have left to make room */
        *blamed = scenario->agents.names[i];
        if (per_process(entry) == 0) {
            *blamed = arena_format(arena, "%s.per_process", *blamed);
            return problem_set(problem, "expected a number from 1 to %d, or all", CAST_MAX_AGENTS);
        }
        if (entry->external && entry_is_confined(entry)) {
            *blamed = arena_format(arena, "%s.external", *blamed);
            return problem_set(problem, "Muster does not start an external agent, so it can give it no %s",
                               entry->sandbox ? "sandbox" : "budget");
        }
        if (!entries_check_population(scenario, total, problem)) {
            return false;
        }
    }
    return true;
}
