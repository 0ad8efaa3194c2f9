/* Adds agents to the scenario of a run that is under way. */
#include "common/value_order.h"
#include "environment/scenario.h"

#include <muster/bind.h>

static bool check_entry(const loaded_scenario_t *before, const cast_t *roster, const char *name,
                        const agent_entry_t *entry, problem_t *problem)
{
    const world_t *world = before->world;
    if (roster_has_had(roster, name)) {
        return problem_set(problem, "an agent is called \"%s\" already", name);
    }
    if (value_get_any_case(value_get(&before->setup.source, "agents"), name)) {
        return problem_set(problem, "the scenario has an entry \"%s\" already; choose another name", name);
    }
    if (entry->external || entry->fill || entry->has_added_at) {
        return problem_set(problem, "%s: an entry that is added takes no \"%s\"", name,
                           entry->external ? "external"
                           : entry->fill   ? "fill"
                                           : "added_at");
    }
    if (entry_agent_count(entry) == 0) {
        return problem_set(problem, "%s: a count of 0 adds nobody", name);
    }
    return world->admit || !role_find(world->roles, entry->role) ||
           problem_set(
               problem,
               "%s takes no new %s during a run; an agent with a role of its own, which only talks, can be added",
               world->name, entry->role);
}

static value_t write_entry(arena_t *arena, agent_entry_t entry, int64_t tick)
{
    entry.settings = value_sorted(arena, &entry.settings);
    entry.has_added_at = true;
    entry.added_at = tick;
    return lift_content(arena, agent_entry_content(&entry));
}

static bool has_ontology(const scenario_t *scenario, bytes_t content)
{
    for (size_t i = 0; i < scenario->ontologies.count; i++) {
        if (bytes_equal(scenario->ontologies.items[i].content, content)) {
            return true;
        }
    }
    return false;
}

/* A file that the run has already is passed over, so that a second agent of a kind can bring it again. */
static value_t list_ontologies(arena_t *arena, const loaded_scenario_t *before, const event_t *event)
{
    value_t all = *value_get(&before->setup.source, "ontologies");
    value_t lifted = lift_content(arena, event_content(event));
    for (size_t i = 0; i < event->ontologies.count; i++) {
        if (!has_ontology(before->scenario, event->ontologies.items[i].content)) {
            value_t *items = arena_extend(arena, all.items, all.count, sizeof *items);
            items[all.count] = value_get(&lifted, "ontologies")->items[i];
            all = value_list(items, all.count + 1);
        }
    }
    return all;
}

loaded_scenario_t *scenario_with_agents(arena_t *arena, const loaded_scenario_t *before, const cast_t *roster,
                                        const event_t *event, int64_t tick, problem_t *problem)
{
    value_t agents = *value_get(&before->setup.source, "agents");
    for (size_t i = 0; i < event->add.count; i++) {
        if (!check_entry(before, roster, event->add.names[i], &event->add.items[i], problem)) {
            return NULL;
        }
        agents = value_with(arena, agents, event->add.names[i], write_entry(arena, event->add.items[i], tick));
    }
    /* Without origins a value names no file to read, so an add means the same whenever it is replayed. */
    value_t source = value_with(arena, before->setup.source, "agents", agents);
    source = value_with(arena, source, "ontologies", list_ontologies(arena, before, event));
    source = value_clone(arena, &source);
    return scenario_load(arena, before->world, &source, problem);
}
