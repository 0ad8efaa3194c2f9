#include "broker/core/population.h"

#include "broker/core/outside.h"
#include "broker/core/post.h"
#include "broker/core/radio.h"
#include "common/alloc.h"
#include "common/text.h"

#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

static bool check_birth(const broker_t *self, const char *name, size_t entry, problem_t *problem)
{
    const scenario_t *scenario = self->plan->scenario;
    if (entry == NOBODY) {
        suggestion_t meant = {.word = name};
        suggestion_offer_each(&meant, scenario->agents.names, scenario->agents.count);
        return problem_set(problem, "the scenario has no such entry%s", suggestion_hint(&meant));
    }
    if (!scenario->agents.items[entry].has_count || scenario->agents.items[entry].external) {
        return problem_set(problem, "its entry needs a \"count\", which may be 0, and cannot be \"external\"");
    }
    if (!self->plan->stage->removed) {
        return problem_set(problem, "a world that spawns needs \"stage.removed\", since indexes are used again");
    }
    if (!entries_check_population(scenario, self->population + 1, problem)) {
        return false;
    }
    return self->memory_bytes <= POPULATION_MAX_MEMORY_BYTES ||
           problem_set(problem, "the memories of its %zu agents hold more than %d MiB", self->population,
                       POPULATION_MAX_MEMORY_BYTES >> 20);
}

size_t population_spawn(broker_t *self, const char *entry)
{
    plan_t *plan = self->plan;
    problem_t problem;
    if (self->failure.text[0]) {
        return NOBODY;
    }
    size_t place = roster_find_entry(&plan->roster, entry);
    size_t index = check_birth(self, entry, place, &problem) ? roster_spawn(&plan->roster, place, &problem) : NOBODY;
    if (index == NOBODY) {
        broker_fail(self, "cannot spawn \"%s\": %s", entry, problem.text);
        return NOBODY;
    }
    plan_show_roster(plan);
    broker_set_up_agent(self, index);
    self->agents[index].is_newborn = true;
    agent_list_add(&self->born, index);
    if (self->observer.born) {
        self->observer.born(self->observer.context, index);
    }
    return index;
}

void population_remove(broker_t *self, size_t index)
{
    actor_t *actor = &self->plan->roster.actors[index];
    broker_agent_t *agent = &self->agents[index];
    if (actor->is_removed) {
        return;
    }
    actor->is_removed = agent->down = true;
    self->population--;
    self->presence_changes++;
    agent_list_add(&self->removed, index);
    outside_drop(self, index);
    if (!self->is_applying) { /* as for a kill; but once a round is being applied, all of its answers count */
        broker_void_turn(self, index);
    }
    if (self->observer.removed) {
        self->observer.removed(self->observer.context, index);
    }
    for (size_t i = 0; i < agent->mailbox.count; i++) {
        post_return(self, &agent->mailbox.items[i]->message);
    }
    mailbox_release(&agent->mailbox);
}

static void clear_air(broker_t *self)
{
    delayed_list_t taken = radio_take_for_removed(self);
    for (size_t i = 0; i < taken.count; i++) {
        post_return(self, &taken.items[i].envelope->message);
    }
    radio_release(self, taken);
}

static void list_teams(const broker_t *self, const agent_list_t *agents, const char **teams, size_t *count)
{
    for (size_t i = 0; i < agents->count; i++) {
        const char *team = self->plan->roster.actors[agents->items[i]].entry->team;
        if (team && (*count == 0 || team != teams[*count - 1])) {
            teams[(*count)++] = team;
        }
    }
}

/* A configuration names the teammates, so it changes for every entry of a team that gains or loses an agent. */
static void revise_teams(broker_t *self)
{
    const scenario_t *scenario = self->plan->scenario;
    const char **teams = ARENA_NEW(&self->scratch, const char *, self->born.count + self->removed.count);
    size_t count = 0;
    list_teams(self, &self->born, teams, &count);
    list_teams(self, &self->removed, teams, &count);
    if (count == 0) {
        return;
    }
    qsort(teams, count, sizeof *teams, text_compare_pointed);
    self->revision++;
    self->team_revisions = alloc_reserve_zeroed(self->team_revisions, &self->team_revision_capacity,
                                                scenario->agents.count, sizeof *self->team_revisions);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        const char *team = scenario->agents.items[i].team;
        if (team && bsearch(&team, teams, count, sizeof *teams, text_compare_pointed)) {
            self->team_revisions[i] = self->revision;
        }
    }
}

void population_settle(broker_t *self)
{
    plan_t *plan = self->plan;
    if (self->born.count + self->removed.count == 0) {
        return;
    }
    clear_air(self);
    if (self->observer.settling) {
        self->observer.settling(self->observer.context);
    }
    revise_teams(self);
    for (size_t i = 0; i < self->born.count; i++) {
        size_t index = self->born.items[i];
        if (!plan->roster.actors[index].is_removed) {
            self->agents[index].is_newborn = false;
            roster_settle(&plan->roster, index);
            broker_look_at(self, index);
        }
    }
    for (size_t i = 0; i < self->removed.count; i++) {
        size_t index = self->removed.items[i];
        plan->forget(plan, index);
        broker_release_agent(self, index);
        roster_settle(&plan->roster, index);
    }
    self->born.count = self->removed.count = 0;
}
