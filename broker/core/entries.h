/* What an entry of a scenario stands for: its agents, their names and their processes. */
#pragma once

#include <muster/cast.h>

/* Checks each `per_process`, and the number of agents. On failure `blamed` is the entry at fault, or its key. */
bool entries_check(arena_t *arena, const scenario_t *scenario, const char **blamed, problem_t *problem);

bool entries_check_population(const scenario_t *scenario, size_t count, problem_t *problem);

/* How many agents an entry makes, and in how many processes they live. Spawned agents are not counted. */
size_t entry_agent_count(const agent_entry_t *entry);
size_t entry_process_count(const agent_entry_t *entry);

/* The most that one of its processes hosts. */
size_t entry_agents_per_process(const agent_entry_t *entry);

/* The name of the agent at `place` among an entry's, counted from 0. */
const char *entry_agent_name(arena_t *arena, const char *entry_name, const agent_entry_t *entry, size_t place);

/* Whether it has a sandbox or a budget. It then runs only in processes of the supervisor, and no failure of its own
 * fails the run. */
static inline bool entry_is_confined(const agent_entry_t *entry)
{
    return entry->sandbox || entry->has_budget;
}
