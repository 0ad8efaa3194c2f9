#include "environment/engine.h"

#include "broker/core/events.h"
#include "broker/core/population.h"
#include "broker/trace/replayer.h"
#include "concepts/core.h"
#include "environment/engine_changes.h"
#include "environment/model.h"
#include "environment/recording.h"

#include <muster/alloc.h>
#include <stdlib.h>

static void forget_agent(plan_t *plan, size_t agent)
{
    muster_engine_t *self = (muster_engine_t *)plan;
    if (self->on_removal) {
        self->on_removal(self->removal_context, agent);
    }
    players_forget(&self->players, agent);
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
    return !added || !plan->admits || engine_admit(self, self->loaded, plan->roster.initial_count, problem);
}

static bool make_world(muster_engine_t *self, bool resumes, problem_t *problem)
{
    plan_t *plan = &self->plan;
    return plan->world ? engine_admit(self, self->loaded, 0, problem)
                       : (plan->world = scenario_create_world(&self->scenario_arena, self->loaded, &plan->cast, resumes,
                                                              problem)) != NULL;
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
                     .set = engine_set_settings,
                     .add = engine_add_agents,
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
        engine_adopt_scenario(self, loaded);
    }
    if (!loaded || !open_roster(self, problem) ||
        !engine_read_ontology_files(self, loaded->scenario, 0, &plan->ontology, problem) ||
        !make_world(self, saved != NULL, problem) || !catch_up(self, saved, problem) ||
        !scenario_check_radio(&self->arena, loaded, &plan->roster, problem)) {
        muster_engine_close(&self);
        return NULL;
    }
    self->broker = broker_new(plan);
    return self;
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
        if (!engine_add_agents(&(*trial)->plan, event, event->tick, problem)) {
            return false;
        }
        broker_follow_roster((*trial)->broker);
    }
    return !event->has_set || engine_try_set(*trial, &event->set, problem);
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
