#include "environment/production.h"

#include "broker/core/events.h"
#include "concepts/core.h"
#include "environment/arrivals.h"
#include "ontology/vocabulary.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

static void adopt(production_t *self, const script_t *script)
{
    self->script = script;
    self->plan.source = script->setup.source;
    self->plan.scenario = script->scenario;
    self->plan.roster = script->cast;
    self->plan.known_count = script->setup.cast->count;
}

/* Takes over `arena`, in which `script` lies. `is_lent` says that the world has been given its setup. */
static void replace_script(production_t *self, const script_t *script, arena_t arena, bool is_lent)
{
    adopt(self, script);
    if (is_lent) {
        arena_release(&self->lent_arena);
    }
    if (is_lent || self->lent_arena.newest) {
        arena_release(&self->script_arena);
    } else {
        self->lent_arena = self->script_arena;
    }
    self->script_arena = arena;
}

static bool revise(plan_t *plan, const value_t *changes, problem_t *problem)
{
    production_t *self = (production_t *)plan;
    arena_t arena = {0};
    const script_t *revised = script_revise(&arena, self->script, changes, problem);
    if (!revised || !revised->world->configure(plan->world, &revised->setup, problem)) {
        arena_release(&arena);
        return false;
    }
    replace_script(self, revised, arena, true);
    return true;
}

static bool admit(production_t *self, const script_t *script, size_t first, problem_t *problem)
{
    random_t random = {.key = random_key(script->scenario->seed, "environment.admit", (int64_t)first, 0)};
    return script->world->admit(self->plan.world, &script->setup, first, &random, problem);
}

static bool read_ontology_files(production_t *self, const scenario_t *scenario, size_t first, ontology_t *ontology,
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

static bool enlarge(plan_t *plan, const event_t *event, int64_t tick, problem_t *problem)
{
    production_t *self = (production_t *)plan;
    arena_t arena = {0};
    const script_t *enlarged = arrivals_script(&arena, self->script, event, tick, problem);
    ontology_t ontology = plan->ontology;
    if (!enlarged ||
        !read_ontology_files(self, enlarged->scenario, plan->scenario->ontologies.count, &ontology, problem) ||
        (enlarged->world->admit && !admit(self, enlarged, plan->roster.count, problem))) {
        arena_release(&arena);
        return false;
    }
    plan->ontology = ontology;
    replace_script(self, enlarged, arena, enlarged->world->admit != NULL);
    return true;
}

static bool has_role(const plan_t *plan, const char *role)
{
    return script_find_role(((const production_t *)plan)->script->world, role) != NULL;
}

static bool read_ontologies(production_t *self, problem_t *problem)
{
    ontology_t *ontology = &self->plan.ontology;
    ontology_add(ontology, &self->arena, &core_vocabulary);
    ontology_add(ontology, &self->arena, self->script->world->vocabulary);
    return read_ontology_files(self, self->script->scenario, 0, ontology, problem);
}

/* The founders create the world, so that it is the same whoever came later. Its setup lies in `arena`. */
static void *found_world(arena_t *arena, const script_t *script, bool resumes, problem_t *problem)
{
    world_setup_t *founding = ARENA_NEW(arena, world_setup_t, 1);
    *founding = script->setup;
    founding->cast = &script->founders;
    founding->changes = (value_t){0};
    founding->resumes = resumes;
    random_t random = {.key = random_key(script->scenario->seed, "environment.create", 0, 0)};
    return script->world->create(founding, &random, problem);
}

static bool create_world(production_t *self, problem_t *problem)
{
    const script_t *script = self->script;
    self->plan.world = found_world(&self->script_arena, script, script->setup.resumes, problem);
    return self->plan.world && (script->setup.cast->count == script->founders.count ||
                                admit(self, script, script->founders.count, problem));
}

static production_t *assemble(const world_t *const *worlds, const value_t *written, const char *folder, bool resumes,
                              problem_t *problem)
{
    production_t *self = alloc_zeroed(1, sizeof *self);
    script_t *script = script_read(&self->script_arena, worlds, written, problem);
    if (script) {
        script->setup.resumes = resumes;
        adopt(self, script);
        self->plan.folder = arena_string(&self->arena, folder);
        self->plan.stage = &script->world->stage;
        self->plan.revise = revise;
        self->plan.enlarge = enlarge;
        self->plan.has_role = has_role;
    }
    if (!script || !read_ontologies(self, problem) || !create_world(self, problem)) {
        production_destroy(&self);
        return NULL;
    }
    self->broker = broker_new(&self->plan, (observer_t){0});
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

/* configure() would judge the settings by the state of tick 0. A world that resumes judges them by themselves, and it
 * must take whatever a run has taken. */
static bool could_resume(arena_t *arena, const script_t *script, problem_t *problem)
{
    void *world = found_world(arena, script, true, problem);
    if (world) {
        script->world->destroy(world);
    }
    return world != NULL;
}

static bool try_set(production_t *trial, const value_t *changes, problem_t *problem)
{
    arena_t arena = {0};
    const script_t *revised = script_revise(&arena, trial->script, changes, problem);
    if (!revised || (world_was_set(&revised->setup, "settings") && !could_resume(&arena, revised, problem))) {
        arena_release(&arena);
        return false;
    }
    replace_script(trial, revised, arena, false);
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

/* Adds and sets are played on a trial production, made at the first of them, so that each event meets the cast and
 * the settings of its tick. */
static bool try_event(const production_t *self, const value_t *eventless, production_t **trial, const event_t *event,
                      problem_t *problem)
{
    if ((event->has_add || event->has_set) && !*trial) {
        *trial = assemble((const world_t *[]){self->script->world, NULL}, eventless, self->plan.folder, false, problem);
        if (!*trial) {
            return false;
        }
    }
    return check_event(*trial ? &(*trial)->plan : &self->plan, *event, problem) &&
           (!event->has_set || try_set(*trial, &event->set, problem)) &&
           (!event->has_add || enlarge(&(*trial)->plan, event, event->tick, problem));
}

static bool check_events(production_t *self, problem_t *problem)
{
    const scenario_t *scenario = self->script->scenario;
    /* With the events in it, each would copy and check all the others. */
    value_t eventless = value_with(&self->arena, self->script->setup.source, "events", value_list(NULL, 0));
    const event_t **events = events_in_order(&self->arena, scenario);
    production_t *trial = NULL;
    bool sound = true;
    for (size_t i = 0; sound && i < scenario->events.count; i++) {
        problem_t cause;
        sound = try_event(self, &eventless, &trial, events[i], &cause) ||
                world_reject(&self->script->setup,
                             arena_format(&self->arena, "events.%td", events[i] - scenario->events.items), problem,
                             "%s", cause.text);
    }
    production_destroy(&trial);
    return sound;
}

static bool check_all_are_founders(production_t *self, problem_t *problem)
{
    const cast_t *cast = &self->plan.roster;
    return cast->founder_count == cast->count ||
           world_reject(&self->script->setup,
                        arena_format(&self->arena, "agents.%s.added_at", cast->actors[cast->founder_count].entry_name),
                        problem, "only a run writes this; an agent that comes later is an \"add\" among the events");
}

production_t *production_new(const world_t *const *worlds, const value_t *written, const char *folder,
                             problem_t *problem)
{
    production_t *self = assemble(worlds, written, folder, false, problem);
    if (self && (!check_all_are_founders(self, problem) || !check_events(self, problem))) {
        production_destroy(&self);
    }
    return self;
}

production_t *production_resume(const world_t *const *worlds, const saved_snapshot_t *snapshot, problem_t *problem)
{
    production_t *self = assemble(worlds, &snapshot->scenario, snapshot->folder, true, problem);
    if (!self) {
        return NULL;
    }
    const world_t *world = self->script->world;
    arena_t arena = {0};
    const void *state = bind_checked(&arena, world->state, &snapshot->state.world, "world", problem);
    if (!state || !(world->load(self->plan.world, state, problem) || problem_prefix(problem, "world: ")) ||
        !state_load(self->broker, &snapshot->state, problem)) {
        production_destroy(&self);
    }
    arena_release(&arena);
    return self;
}

void production_destroy(production_t **self)
{
    production_t *production = *self;
    if (!production) {
        return;
    }
    broker_destroy(&production->broker);
    if (production->plan.world) {
        production->script->world->destroy(production->plan.world);
    }
    arena_release(&production->script_arena);
    arena_release(&production->lent_arena);
    arena_release(&production->arena);
    free(production);
    *self = NULL;
}
