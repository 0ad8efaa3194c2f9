#include "environment/engine_changes.h"

#include "ontology/vocabulary.h"

#include <muster/bind.h>
#include <string.h>

void engine_adopt_scenario(muster_engine_t *self, const loaded_scenario_t *loaded)
{
    self->loaded = loaded;
    self->plan.source = loaded->setup.source;
    self->plan.scenario = loaded->scenario;
}

/* Points the roster at a scenario, and that scenario's setup at the roster. */
static bool bind_roster(muster_engine_t *self, arena_t *arena, loaded_scenario_t *loaded, problem_t *problem)
{
    roster_bind(&self->plan.roster, loaded->scenario);
    plan_show_roster(&self->plan);
    loaded->setup.cast = &self->plan.cast;
    return scenario_check_radio(arena, loaded, &self->plan.roster, problem);
}

/* Gives up a scenario that was to replace the present one, with its arena and any agents from `count` on. */
static bool roll_back(muster_engine_t *self, arena_t *arena, size_t count)
{
    roster_cut(&self->plan.roster, count);
    roster_bind(&self->plan.roster, self->plan.scenario);
    plan_show_roster(&self->plan);
    arena_release(arena);
    return false;
}

/* Takes over `arena`, in which `loaded` lies. `world_has_it` says that the world has been given its setup. */
static void replace_scenario(muster_engine_t *self, const loaded_scenario_t *loaded, arena_t arena, bool world_has_it)
{
    engine_adopt_scenario(self, loaded);
    if (world_has_it) {
        arena_release(&self->world_setup_arena);
    }
    if (world_has_it || self->world_setup_arena.newest) {
        arena_release(&self->scenario_arena);
    } else {
        self->world_setup_arena = self->scenario_arena;
    }
    self->scenario_arena = arena;
}

/* A change copies and checks the scenario. The events never change, so they are set aside meanwhile: otherwise each of
 * them would copy and check all the others. */
static loaded_scenario_t without_events(muster_engine_t *self, arena_t *arena)
{
    loaded_scenario_t copy = *self->loaded;
    if (!self->events) {
        value_t only = value_with(arena, (value_t){0}, "events", *value_get(&copy.setup.source, "events"));
        self->events_source = value_clone(&self->arena, &only);
        self->events = bind_value(&self->arena, SCENARIO_TYPE, &self->events_source);
    }
    copy.setup.source = value_with(arena, copy.setup.source, "events", value_list(NULL, 0));
    return copy;
}

/* Puts them back, unless `changed` is NULL. */
static loaded_scenario_t *with_events(const muster_engine_t *self, arena_t *arena, loaded_scenario_t *changed)
{
    if (changed) {
        changed->setup.source = value_with(arena, changed->setup.source, "events", *value_at(&self->events_source, 0));
        ((scenario_t *)changed->scenario)->events = self->events->events;
    }
    return changed;
}

static loaded_scenario_t *with_changes(muster_engine_t *self, arena_t *arena, const value_t *changes,
                                       problem_t *problem)
{
    for (size_t i = 0; i < changes->count; i++) {
        /* This is refused, and its error depends on the events. */
        if (strncasecmp(value_key_at(changes, i), "events", strlen("events")) == 0) {
            return scenario_with_changes(arena, self->loaded, changes, problem);
        }
    }
    loaded_scenario_t before = without_events(self, arena);
    return with_events(self, arena, scenario_with_changes(arena, &before, changes, problem));
}

bool engine_set_settings(plan_t *plan, const value_t *changes, problem_t *problem)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    arena_t arena = {0};
    loaded_scenario_t *changed = with_changes(self, &arena, changes, problem);
    if (!changed || !bind_roster(self, &arena, changed, problem) ||
        !changed->world->configure(plan->world, &changed->setup, problem)) {
        return roll_back(self, &arena, plan->roster.count);
    }
    replace_scenario(self, changed, arena, true);
    return true;
}

/* Checks the settings of a planned change. configure() would judge them against the state of tick 0, so the world is
 * asked whether it could resume with them, as it must with any settings that a run has accepted. */
static bool could_resume(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    cast_t initial = *loaded->setup.cast;
    initial.count = initial.initial_count;
    void *world = scenario_create_world(arena, loaded, &initial, true, problem);
    if (world) {
        loaded->world->destroy(world);
    }
    return world != NULL;
}

bool engine_try_set(muster_engine_t *trial, const value_t *changes, problem_t *problem)
{
    if (trial->world->populate) { /* only the world that was populated knows which settings that has fixed */
        return engine_set_settings(&trial->plan, changes, problem);
    }
    arena_t arena = {0};
    loaded_scenario_t *changed = with_changes(trial, &arena, changes, problem);
    if (!changed || !bind_roster(trial, &arena, changed, problem) ||
        (world_was_set(&changed->setup, "settings") && !could_resume(&arena, changed, problem))) {
        return roll_back(trial, &arena, trial->plan.roster.count);
    }
    replace_scenario(trial, changed, arena, false);
    return true;
}

bool engine_admit(muster_engine_t *self, const loaded_scenario_t *loaded, size_t first, problem_t *problem)
{
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.admit", (int64_t)first, 0)};
    return loaded->world->admit(self->plan.world, &loaded->setup, first, &random, problem);
}

bool engine_read_ontology_files(muster_engine_t *self, const scenario_t *scenario, size_t first, ontology_t *ontology,
                                problem_t *problem)
{
    for (size_t i = first; i < scenario->ontologies.count; i++) {
        file_t file = scenario->ontologies.items[i];
        file.path = arena_string(&self->arena, file.path);
        const vocabulary_t *vocabulary = vocabulary_read(&self->arena, file, ontology, problem);
        if (!vocabulary) {
            return false;
        }
        ontology_add(ontology, &self->arena, vocabulary);
    }
    return true;
}

static bool extend_roster(muster_engine_t *self, arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    const scenario_t *scenario = loaded->scenario;
    size_t population = self->broker->population;
    problem_t cause;
    for (size_t i = self->plan.scenario->agents.count; i < scenario->agents.count; i++) {
        population += entry_agent_count(&scenario->agents.items[i]);
        if (!entries_check_population(scenario, population, &cause) || !roster_add(&self->plan.roster, i, &cause)) {
            return world_reject(&loaded->setup, arena_format(arena, "agents.%s", scenario->agents.names[i]), problem,
                                "%s", cause.text);
        }
    }
    plan_show_roster(&self->plan);
    return true;
}

bool engine_add_agents(plan_t *plan, const event_t *event, int64_t tick, problem_t *problem)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    arena_t arena = {0};
    loaded_scenario_t before = without_events(self, &arena);
    loaded_scenario_t *loaded =
        with_events(self, &arena, scenario_with_agents(&arena, &before, &plan->roster, event, tick, problem));
    ontology_t ontology = plan->ontology;
    size_t first = plan->roster.count;
    if (!loaded || !bind_roster(self, &arena, loaded, problem) || !extend_roster(self, &arena, loaded, problem) ||
        !engine_read_ontology_files(self, loaded->scenario, plan->scenario->ontologies.count, &ontology, problem) ||
        (plan->admits && !engine_admit(self, loaded, first, problem))) {
        return roll_back(self, &arena, first);
    }
    plan->ontology = ontology;
    replace_scenario(self, loaded, arena, plan->admits);
    return true;
}
