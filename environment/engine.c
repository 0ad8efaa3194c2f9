#include "environment/engine.h"

#include "broker/core/events.h"
#include "broker/core/population.h"
#include "broker/trace/replayer.h"
#include "concepts/core.h"
#include "environment/model.h"
#include "environment/recording.h"
#include "ontology/vocabulary.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

static void adopt(muster_engine_t *self, const loaded_scenario_t *loaded)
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
    adopt(self, loaded);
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

static bool set_settings(plan_t *plan, const value_t *changes, problem_t *problem)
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

static bool admit(muster_engine_t *self, const loaded_scenario_t *loaded, size_t first, problem_t *problem)
{
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.admit", (int64_t)first, 0)};
    return loaded->world->admit(self->plan.world, &loaded->setup, first, &random, problem);
}

static bool read_ontology_files(muster_engine_t *self, const scenario_t *scenario, size_t first, ontology_t *ontology,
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

static bool add_agents(plan_t *plan, const event_t *event, int64_t tick, problem_t *problem)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    arena_t arena = {0};
    loaded_scenario_t before = without_events(self, &arena);
    loaded_scenario_t *loaded =
        with_events(self, &arena, scenario_with_agents(&arena, &before, &plan->roster, event, tick, problem));
    ontology_t ontology = plan->ontology;
    size_t first = plan->roster.count;
    if (!loaded || !bind_roster(self, &arena, loaded, problem) || !extend_roster(self, &arena, loaded, problem) ||
        !read_ontology_files(self, loaded->scenario, plan->scenario->ontologies.count, &ontology, problem) ||
        (plan->admits && !admit(self, loaded, first, problem))) {
        return roll_back(self, &arena, first);
    }
    plan->ontology = ontology;
    replace_scenario(self, loaded, arena, plan->admits);
    return true;
}

static void forget_agent(plan_t *plan, size_t agent)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    if (self->on_removal) {
        self->on_removal(self->removal_context, agent);
    }
    players_forget(&self->players, agent);
}

/* `cast` has only the initial agents, so that the world is the same whoever came later. Its setup lies in `arena`. */
static void *create_world(arena_t *arena, const loaded_scenario_t *loaded, const cast_t *cast, bool resumes,
                          problem_t *problem)
{
    world_setup_t *setup = ARENA_NEW(arena, world_setup_t, 1);
    *setup = loaded->setup;
    setup->cast = cast;
    setup->changes = (value_t){0};
    setup->resumes = resumes;
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.create", 0, 0)};
    return loaded->world->create(setup, &random, problem);
}

static bool open_roster(muster_engine_t *self, problem_t *problem)
{
    const char *blamed = NULL;
    problem_t cause;
    bool is_open = roster_open(&self->plan.roster, self->plan.scenario, &blamed, &cause);
    plan_show_roster(&self->plan);
    return is_open || world_reject(&self->loaded->setup, arena_format(&self->arena, "agents.%s", blamed), problem, "%s",
                                   cause.text);
}

/* NULL for none. */
static const char *first_added_entry(const scenario_t *scenario)
{
    for (size_t i = 0; i < scenario->agents.count; i++) {
        if (scenario->agents.items[i].has_added_at) {
            return scenario->agents.names[i];
        }
    }
    return NULL;
}

/* Brings in the agents that came after the initial ones. */
static bool catch_up(muster_engine_t *self, const saved_snapshot_t *saved, problem_t *problem)
{
    plan_t *plan = &self->plan;
    const char *added = first_added_entry(plan->scenario);
    if (!saved) {
        return !added ||
               world_reject(&self->loaded->setup, arena_format(&self->arena, "agents.%s.added_at", added), problem,
                            "only a run writes this; an agent that comes later is an \"add\" among the events");
    }
    if (!state_load_roster(plan, saved, problem)) {
        return false;
    }
    plan_show_roster(plan);
    return !added || !plan->admits || admit(self, self->loaded, plan->roster.initial_count, problem);
}

static bool make_world(muster_engine_t *self, bool resumes, problem_t *problem)
{
    plan_t *plan = &self->plan;
    return plan->world ? admit(self, self->loaded, 0, problem)
                       : (plan->world =
                              create_world(&self->scenario_arena, self->loaded, &plan->cast, resumes, problem)) != NULL;
}

/* `saved` is NULL at tick 0. */
static muster_engine_t *assemble(const world_t *world, const value_t *written, const char *folder,
                                 const saved_snapshot_t *saved, problem_t *problem)
{
    muster_engine_t *self = alloc_zeroed(1, sizeof *self);
    plan_t *plan = &self->plan;
    self->world = world;
    *plan = (plan_t){.folder = arena_string(&self->arena, folder),
                     .roles = world->roles,
                     .stage = &world->stage,
                     .admits = world->admit != NULL,
                     .set = set_settings,
                     .add = add_agents,
                     .forget = forget_agent};
    ontology_add(&plan->ontology, &self->arena, &core_vocabulary);
    ontology_add(&plan->ontology, &self->arena, world->vocabulary);
    value_t source = *written;
    bool populates = world->populate && !saved;
    plan->world = populates ? model_populate(&self->scenario_arena, world, &source, problem) : NULL;
    loaded_scenario_t *loaded =
        plan->world || !populates ? scenario_load(&self->scenario_arena, world, &source, problem) : NULL;
    if (loaded) {
        loaded->setup.resumes = saved != NULL;
        loaded->setup.cast = &plan->cast;
        adopt(self, loaded);
    }
    if (!loaded || !open_roster(self, problem) ||
        !read_ontology_files(self, loaded->scenario, 0, &plan->ontology, problem) ||
        !make_world(self, saved != NULL, problem) || !catch_up(self, saved, problem) ||
        !scenario_check_radio(&self->arena, loaded, &plan->roster, problem)) {
        muster_engine_close(&self);
        return NULL;
    }
    self->broker = broker_new(plan);
    return self;
}

/* Checks the settings of a planned change. configure() would judge them against the state of tick 0, so the world is
 * asked whether it could resume with them, as it must with any settings that a run has accepted. */
static bool could_resume(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    cast_t initial = *loaded->setup.cast;
    initial.count = initial.initial_count;
    void *world = create_world(arena, loaded, &initial, true, problem);
    if (world) {
        loaded->world->destroy(world);
    }
    return world != NULL;
}

static bool try_set(muster_engine_t *trial, const value_t *changes, problem_t *problem)
{
    if (trial->world->populate) { /* only the world that was populated knows which settings that has fixed */
        return set_settings(&trial->plan, changes, problem);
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

static bool check_event(const plan_t *plan, event_t event, problem_t *problem)
{
    arena_t arena = {0};
    event.send.content = value_clone(&arena, &event.send.content); /* as strictly as it is checked later */
    bool sound = event_check(plan, &arena, &event, problem);
    arena_release(&arena);
    return sound;
}

/* Adds, removals and sets are played on a trial engine, made at the first of them, so that each event meets the roster
 * and the settings of its tick. */
static bool try_event(const muster_engine_t *self, muster_engine_t **trial, const event_t *event, problem_t *problem)
{
    if ((event->has_add || event->has_set || event->remove) && !*trial) {
        *trial = assemble(self->loaded->world, &self->loaded->setup.source, self->plan.folder, NULL, problem);
        if (!*trial) {
            return false;
        }
    }
    if (!check_event(*trial ? &(*trial)->plan : &self->plan, *event, problem)) {
        return false;
    }
    if (event->remove) {
        population_remove((*trial)->broker, cast_index(&(*trial)->plan.roster, event->remove));
        population_settle((*trial)->broker);
    }
    if (event->has_add) {
        if (!add_agents(&(*trial)->plan, event, event->tick, problem)) {
            return false;
        }
        broker_follow_roster((*trial)->broker);
    }
    return !event->has_set || try_set(*trial, &event->set, problem);
}

static bool check_events(muster_engine_t *self, problem_t *problem)
{
    const scenario_t *scenario = self->loaded->scenario;
    muster_engine_t *trial = NULL;
    bool sound = true;
    for (size_t i = 0; sound && i < scenario->events.count; i++) {
        size_t place = events_in_order(self->broker)[i];
        problem_t cause;
        sound = try_event(self, &trial, &scenario->events.items[place], &cause) ||
                world_reject(&self->loaded->setup, arena_format(&self->arena, "events.%zu", place), problem, "%s",
                             cause.text);
    }
    muster_engine_close(&trial);
    return sound;
}

muster_engine_t *engine_new(const world_t *world, const value_t *written, const char *folder, problem_t *problem)
{
    muster_engine_t *self = assemble(world, written, folder, NULL, problem);
    if (self && !(scenario_check_programs(&self->arena, self->loaded, &self->plan.roster, problem) &&
                  scenario_check_match(self->loaded, &self->plan.roster, problem) && check_events(self, problem))) {
        muster_engine_close(&self);
    }
    if (self) {
        self->written = *written;
    }
    return self;
}

muster_engine_t *engine_resume(const world_t *world, const saved_snapshot_t *snapshot, problem_t *problem)
{
    muster_engine_t *self = assemble(world, &snapshot->scenario, snapshot->folder, snapshot, problem);
    if (!self) {
        return NULL;
    }
    arena_t arena = {0};
    const void *state = state_load(self->broker, snapshot, &arena, world->state, problem);
    if (!state || !(world->load(self->plan.world, state, problem) || problem_prefix(problem, "world: "))) {
        muster_engine_close(&self);
    }
    arena_release(&arena);
    return self;
}

void muster_engine_close(muster_engine_t **self)
{
    muster_engine_t *engine = *self;
    if (!engine) {
        return;
    }
    recording_finish(engine, &(problem_t){{0}});
    engine_calls_release(&engine->calls);
    replayer_destroy(&engine->replayer);
    buffer_release(&engine->encoded);
    buffer_release(&engine->annotated);
    players_release(&engine->players);
    broker_destroy(&engine->broker);
    if (engine->plan.world) {
        engine->world->destroy(engine->plan.world);
    }
    roster_close(&engine->plan.roster);
    arena_release(&engine->scenario_arena);
    arena_release(&engine->world_setup_arena);
    arena_release(&engine->source_arena);
    arena_release(&engine->arena);
    free(engine);
    *self = NULL;
}
