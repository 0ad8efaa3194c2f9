#include "environment/engine.h"

#include "broker/core/events.h"
#include "concepts/core.h"
#include "ontology/vocabulary.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

static void adopt(muster_engine_t *self, const loaded_scenario_t *loaded)
{
    self->loaded = loaded;
    self->plan.source = loaded->setup.source;
    self->plan.scenario = loaded->scenario;
    self->plan.roster = loaded->roster;
    self->plan.known_count = loaded->setup.cast->count;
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

static bool set_settings(plan_t *plan, const value_t *changes, problem_t *problem)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    arena_t arena = {0};
    const loaded_scenario_t *changed = scenario_with_changes(&arena, self->loaded, changes, problem);
    if (!changed || !changed->world->configure(plan->world, &changed->setup, problem)) {
        arena_release(&arena);
        return false;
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

static bool add_agents(plan_t *plan, const event_t *event, int64_t tick, problem_t *problem)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    arena_t arena = {0};
    const loaded_scenario_t *loaded = scenario_with_agents(&arena, self->loaded, event, tick, problem);
    ontology_t ontology = plan->ontology;
    if (!loaded || !read_ontology_files(self, loaded->scenario, plan->scenario->ontologies.count, &ontology, problem) ||
        (loaded->world->admit && !admit(self, loaded, plan->roster.count, problem))) {
        arena_release(&arena);
        return false;
    }
    plan->ontology = ontology;
    replace_scenario(self, loaded, arena, loaded->world->admit != NULL);
    return true;
}

/* Added agents are left out, so that the world is the same whoever came later. Its setup lies in `arena`. */
static void *create_with_initial_agents(arena_t *arena, const loaded_scenario_t *loaded, bool resumes,
                                        problem_t *problem)
{
    world_setup_t *setup = ARENA_NEW(arena, world_setup_t, 1);
    *setup = loaded->setup;
    setup->cast = &loaded->initial;
    setup->changes = (value_t){0};
    setup->resumes = resumes;
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.create", 0, 0)};
    return loaded->world->create(setup, &random, problem);
}

static bool create_world(muster_engine_t *self, problem_t *problem)
{
    const loaded_scenario_t *loaded = self->loaded;
    self->plan.world = create_with_initial_agents(&self->scenario_arena, loaded, loaded->setup.resumes, problem);
    return self->plan.world &&
           (loaded->setup.cast->count == loaded->initial.count || admit(self, loaded, loaded->initial.count, problem));
}

static muster_engine_t *assemble(const world_t *world, const value_t *written, const char *folder, bool resumes,
                                 problem_t *problem)
{
    muster_engine_t *self = alloc_zeroed(1, sizeof *self);
    loaded_scenario_t *loaded = scenario_load(&self->scenario_arena, world, written, problem);
    if (loaded) {
        loaded->setup.resumes = resumes;
        adopt(self, loaded);
        self->plan.folder = arena_string(&self->arena, folder);
        self->plan.roles = world->roles;
        self->plan.stage = &world->stage;
        self->plan.set = set_settings;
        self->plan.add = add_agents;
        ontology_add(&self->plan.ontology, &self->arena, &core_vocabulary);
        ontology_add(&self->plan.ontology, &self->arena, world->vocabulary);
    }
    if (!loaded || !read_ontology_files(self, loaded->scenario, 0, &self->plan.ontology, problem) ||
        !create_world(self, problem)) {
        muster_engine_close(&self);
        return NULL;
    }
    self->broker = broker_new(&self->plan);
    return self;
}

static int compare_events(const void *a, const void *b)
{
    const event_t *first = *(const event_t *const *)a;
    const event_t *second = *(const event_t *const *)b;
    return first->tick != second->tick ? (first->tick < second->tick ? -1 : 1) : (first > second) - (first < second);
}

static const event_t **events_in_order(arena_t *arena, const scenario_t *scenario)
{
    const event_t **events = ARENA_NEW(arena, const event_t *, scenario->events.count);
    for (size_t i = 0; i < scenario->events.count; i++) {
        events[i] = &scenario->events.items[i];
    }
    qsort(events, scenario->events.count, sizeof *events, compare_events);
    return events;
}

/* Checks the settings of a planned change. configure() would judge them against the state of tick 0, so the world is
 * asked whether it could resume with them, as it must with any settings that a run has accepted. */
static bool could_resume(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    void *world = create_with_initial_agents(arena, loaded, true, problem);
    if (world) {
        loaded->world->destroy(world);
    }
    return world != NULL;
}

static bool try_set(muster_engine_t *trial, const value_t *changes, problem_t *problem)
{
    arena_t arena = {0};
    const loaded_scenario_t *changed = scenario_with_changes(&arena, trial->loaded, changes, problem);
    if (!changed || (world_was_set(&changed->setup, "settings") && !could_resume(&arena, changed, problem))) {
        arena_release(&arena);
        return false;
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

/* Adds and sets are played on a trial engine, made at the first of them, so that each event meets the roster and
 * the settings of its tick. */
static bool try_event(const muster_engine_t *self, const value_t *eventless, muster_engine_t **trial,
                      const event_t *event, problem_t *problem)
{
    if ((event->has_add || event->has_set) && !*trial) {
        *trial = assemble(self->loaded->world, eventless, self->plan.folder, false, problem);
        if (!*trial) {
            return false;
        }
    }
    return check_event(*trial ? &(*trial)->plan : &self->plan, *event, problem) &&
           (!event->has_set || try_set(*trial, &event->set, problem)) &&
           (!event->has_add || add_agents(&(*trial)->plan, event, event->tick, problem));
}

static bool check_events(muster_engine_t *self, problem_t *problem)
{
    const scenario_t *scenario = self->loaded->scenario;
    /* With the events in it, each would copy and check all the others. */
    value_t eventless = value_with(&self->arena, self->loaded->setup.source, "events", value_list(NULL, 0));
    const event_t **events = events_in_order(&self->arena, scenario);
    muster_engine_t *trial = NULL;
    bool sound = true;
    for (size_t i = 0; sound && i < scenario->events.count; i++) {
        problem_t cause;
        sound = try_event(self, &eventless, &trial, events[i], &cause) ||
                world_reject(&self->loaded->setup,
                             arena_format(&self->arena, "events.%td", events[i] - scenario->events.items), problem,
                             "%s", cause.text);
    }
    muster_engine_close(&trial);
    return sound;
}

static bool check_none_is_added(muster_engine_t *self, problem_t *problem)
{
    const cast_t *roster = &self->plan.roster;
    return roster->initial_count == roster->count ||
           world_reject(
               &self->loaded->setup,
               arena_format(&self->arena, "agents.%s.added_at", roster->actors[roster->initial_count].entry_name),
               problem, "only a run writes this; an agent that comes later is an \"add\" among the events");
}

muster_engine_t *engine_new(const world_t *world, const value_t *written, const char *folder, problem_t *problem)
{
    muster_engine_t *self = assemble(world, written, folder, false, problem);
    if (self && (!check_none_is_added(self, problem) || !check_events(self, problem))) {
        muster_engine_close(&self);
    }
    return self;
}

muster_engine_t *engine_resume(const world_t *world, const saved_snapshot_t *snapshot, problem_t *problem)
{
    muster_engine_t *self = assemble(world, &snapshot->scenario, snapshot->folder, true, problem);
    if (!self) {
        return NULL;
    }
    arena_t arena = {0};
    const void *state = bind_checked(&arena, world->state, &snapshot->state.world, "world", problem);
    if (!state || !(world->load(self->plan.world, state, problem) || problem_prefix(problem, "world: ")) ||
        !state_load(self->broker, &snapshot->state, problem)) {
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
    players_release(&engine->players);
    broker_destroy(&engine->broker);
    if (engine->plan.world) {
        engine->loaded->world->destroy(engine->plan.world);
    }
    arena_release(&engine->scenario_arena);
    arena_release(&engine->world_setup_arena);
    arena_release(&engine->source_arena);
    arena_release(&engine->arena);
    free(engine);
    *self = NULL;
}
