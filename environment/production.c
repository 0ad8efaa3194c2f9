#include "environment/production.h"

#include "broker/events.h"
#include "common/alloc.h"
#include "concepts/core.h"
#include "ontology/bind.h"
#include "ontology/vocabulary.h"

#include <stdlib.h>

static void adopt(production_t *self, const script_t *script)
{
    self->script = script;
    self->plan.source = script->setup.source;
    self->plan.scenario = script->scenario;
    self->plan.cast = script->cast;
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
    adopt(self, revised);
    arena_release(&self->script_arena);
    self->script_arena = arena;
    return true;
}

static bool read_ontologies(production_t *self, problem_t *problem)
{
    ontology_t *ontology = &self->plan.ontology;
    ontology_add(ontology, &self->arena, &core_vocabulary);
    ontology_add(ontology, &self->arena, self->script->world->vocabulary);
    for (size_t i = 0; i < self->script->scenario->ontologies.count; i++) {
        file_t file = self->script->scenario->ontologies.items[i];
        file.path = arena_string(&self->arena, file.path);
        const vocabulary_t *vocabulary = vocabulary_read(&self->arena, file, ontology, problem);
        if (!vocabulary) {
            return false;
        }
        ontology_add(ontology, &self->arena, vocabulary);
    }
    return true;
}

/* A planned `set` is tried against the scenario as it starts. The world has its own say when the tick comes. */
static bool check_event(const production_t *self, const script_t *script, const event_t *event, problem_t *problem)
{
    arena_t arena = {0};
    bool sound = event_check(&self->plan, &arena, event, problem) &&
                 (!event->has_set || script_revise(&arena, script, &event->set, problem));
    arena_release(&arena);
    return sound;
}

static bool check_events(production_t *self, problem_t *problem)
{
    const scenario_t *scenario = self->script->scenario;
    script_t eventless = *self->script; /* or each event would copy and check all the others */
    eventless.setup.source = value_with(&self->arena, eventless.setup.source, "events", value_list(NULL, 0));
    for (size_t i = 0; i < scenario->events.count; i++) {
        event_t event = scenario->events.items[i];
        event.send.content = value_clone(&self->arena, &event.send.content); /* as strictly as it is checked later */
        problem_t cause;
        if (!check_event(self, &eventless, &event, &cause)) {
            return world_reject(&self->script->setup, arena_format(&self->arena, "events.%zu", i), problem, "%s",
                                cause.text);
        }
    }
    return true;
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
        random_t random = {.key = random_key(script->scenario->seed, "environment.create", 0, 0)};
        self->plan.world =
            read_ontologies(self, problem) ? script->world->create(&script->setup, &random, problem) : NULL;
    }
    if (!self->plan.world) {
        production_destroy(&self);
        return NULL;
    }
    self->broker = broker_new(&self->plan, (observer_t){0});
    return self;
}

production_t *production_new(const world_t *const *worlds, const value_t *written, const char *folder,
                             problem_t *problem)
{
    production_t *self = assemble(worlds, written, folder, false, problem);
    if (self && !check_events(self, problem)) {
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
    if (!state || !world->load(self->plan.world, state, problem) ||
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
    arena_release(&production->arena);
    free(production);
    *self = NULL;
}
