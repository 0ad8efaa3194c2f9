#include "environment/learning/episode.h"

#include "broker/core/learners.h"
#include "common/alloc.h"
#include "common/text.h"
#include "environment/learning/role.h"
#include "environment/library.h"
#include "environment/override.h"

#include <stdio.h>
#include <stdlib.h>

void task_sort_learners(task_t *self, arena_t *arena, size_t count)
{
    self->names = ARENA_NEW(arena, const char *, count + 1);
    const char **patterns = self->patterns = ARENA_NEW(arena, const char *, count + 1);
    for (const char *const *each = self->options.learners; *each; each++) {
        if (address_is_group(*each) || strpbrk(*each, "*?[\\")) {
            *patterns++ = *each;
        } else {
            self->names[self->name_count++] = *each;
        }
    }
    qsort((void *)self->names, self->name_count, sizeof *self->names, text_compare_pointed);
}

static bool has_learner(const task_t *self, const actor_t *agent)
{
    const char *name = agent->name;
    bool matches = bsearch((const void *)&name, (const void *)self->names, self->name_count, sizeof name,
                           text_compare_pointed) != NULL;
    for (const char *const *pattern = self->patterns; !matches && *pattern; pattern++) {
        matches = agent_matches(agent, *pattern);
    }
    const plan_t *plan = &self->original->plan;
    return matches && plan->stage->learning->spaces(plan->world, agent->entry->role, &(learner_spaces_t){0});
}

muster_engine_t *episode_engine(const episode_t *self)
{
    return self->engine ? self->engine : self->task->original;
}

static bool is_alive(const place_t *place)
{
    return place->status == MUSTER_PLACE_ACTS || place->status == MUSTER_PLACE_WAITS;
}

static double read_score(broker_t *broker, world_call_t *call, size_t agent)
{
    const plan_t *plan = broker->plan;
    return plan->stage->learning->score ? plan->stage->learning->score(plan->world, call, agent) : 0;
}

static void earn(broker_t *broker, world_call_t *call, place_t *place)
{
    const plan_t *plan = broker->plan;
    const world_learning_t *learning = plan->stage->learning;
    double score = read_score(broker, call, place->agent);
    place->tick_reward =
        score - place->score + (learning->reward ? learning->reward(plan->world, call, place->agent) : 0);
    place->step_reward += place->tick_reward;
    place->score = score;
    if (!isfinite(place->step_reward)) {
        broker_fail(broker, "the reward of %s is %g", place->name, place->step_reward);
    }
}

static void note_removal(void *context, size_t agent)
{
    episode_t *self = context;
    if (agent >= self->agent_capacity) {
        return;
    }
    if (self->place_of[agent] > 0) {
        place_t *place = &self->places[self->place_of[agent] - 1];
        world_call_t call = learners_call_to_look(self->engine->broker);
        earn(self->engine->broker, &call, place);
        place->status = MUSTER_PLACE_LEFT;
        place->agent = NOBODY;
    }
    self->place_of[agent] = 0;
}

/* The first empty one from `*from` on. */
static place_t *take_place(episode_t *self, size_t *from)
{
    while (*from < self->place_count && self->places[*from].status != MUSTER_PLACE_EMPTY) {
        ++*from;
    }
    if (*from == self->place_count) {
        self->places = alloc_reserve(self->places, &self->place_capacity, ++self->place_count, sizeof *self->places);
    }
    return &self->places[*from];
}

static bool place_newcomers(episode_t *self, problem_t *problem)
{
    broker_t *broker = episode_engine(self)->broker;
    const plan_t *plan = broker->plan;
    self->place_of =
        alloc_reserve_zeroed(self->place_of, &self->agent_capacity, plan->roster.count, sizeof *self->place_of);
    for (size_t i = 0, free_from = 0; i < plan->roster.count; i++) {
        const actor_t *agent = &plan->roster.actors[i];
        if (self->place_of[i] != 0 || agent->is_removed) {
            continue;
        }
        self->place_of[i] = -1;
        if (plan_world_knows(plan, i) && has_learner(self->task, agent)) {
            place_t *place = take_place(self, &free_from);
            *place = (place_t){MUSTER_PLACE_WAITS, i};
            snprintf(place->name, sizeof place->name, "%s", agent->name);
            snprintf(place->role, sizeof place->role, "%s", agent->entry->role);
            self->place_of[i] = (int32_t)free_from + 1;
            self->arrivals++;
            if (!learners_find_spaces(plan, place->role, &place->spaces, problem)) {
                return false;
            }
            world_call_t call = learners_call_to_look(broker);
            place->score = self->engine ? read_score(broker, &call, i) : 0;
        }
    }
    return true;
}

static bool is_learner(const void *task, const actor_t *agent)
{
    return has_learner(task, agent);
}

static bool set_up(episode_t *self, muster_engine_t *engine, problem_t *problem)
{
    self->role = learner_role;
    engine->players.learners = (learners_t){is_learner, self->task, {"learners", &self->role}};
    return engine_set_up(engine, &self->task->engine_options, &self->task->sizes, problem);
}

bool episode_preview(episode_t *self, problem_t *problem)
{
    return set_up(self, self->task->original, problem) && place_newcomers(self, problem);
}

static bool run_tick(episode_t *self)
{
    broker_t *broker = self->engine->broker;
    if (!muster_engine_step(self->engine, 1, &self->problem)) {
        return false;
    }
    world_call_t call = learners_call_to_look(broker);
    for (place_t *place = self->places; place < self->places + self->place_count; place++) {
        if (is_alive(place)) {
            earn(broker, &call, place);
        }
    }
    const muster_batch_options_t *options = &self->task->options;
    return broker_is_sound(broker, &self->problem) &&
           (!options->after_tick || !self->is_running || options->after_tick(options->context, self->copy) ||
            problem_set(&self->problem, "after_tick() has failed"));
}

/* Whether any learner has a move. Also notes the end of the episode. */
static bool review_places(episode_t *self)
{
    broker_t *broker = self->engine->broker;
    world_call_t call = learners_call_to_look(broker);
    bool has_move = false;
    bool is_anyone_left = false;
    for (place_t *place = self->places; place < self->places + self->place_count; place++) {
        if (!is_alive(place)) {
            continue;
        }
        if (learners_open_observation(broker, place->agent)) {
            place->status = MUSTER_PLACE_ACTS;
        } else if (learners_status(broker, &call, place->agent) == LEARNER_IS_OUT) {
            place->status = MUSTER_PLACE_LEFT;
            self->place_of[place->agent] = -1;
        } else {
            place->status = MUSTER_PLACE_WAITS;
        }
        has_move |= place->status == MUSTER_PLACE_ACTS;
        is_anyone_left |= is_alive(place);
    }
    self->is_terminated = !is_anyone_left || broker_is_finished(broker);
    return has_move;
}

static bool check_faults(episode_t *self)
{
    const faults_t *faults = &self->engine->broker->faults;
    return broker_is_sound(self->engine->broker, &self->problem) &&
           (faults->count == 0 ||
            problem_set(&self->problem, "the episode does not follow from its seed and actions: %s",
                        faults->items[0].text));
}

/* Observations come when the ticks 0, `ticks_per_step` and so on end. */
static bool run_until_move(episode_t *self)
{
    const broker_t *broker = self->engine->broker;
    for (int64_t last = broker->tick + MUSTER_BATCH_MAX_WAIT;;) {
        if (!run_tick(self)) {
            return false;
        }
        if ((broker->tick - 1) % self->task->ticks_per_step != 0 && !broker_is_finished(broker)) {
            continue;
        }
        if (!place_newcomers(self, &self->problem)) {
            return false;
        }
        if (review_places(self) || self->is_terminated || broker->tick >= last) {
            return check_faults(self);
        }
    }
}

/* Whether one of the entry's agents, or one that it may spawn, could be a learner or have one of the caller's players.
 */
static bool may_be_replaced(const task_t *task, const plan_t *plan, const agent_entry_t *entry)
{
    const players_t *players = &task->original->players;
    if (plan->stage->removed && entry->has_count) {
        return (players->choices && players->choices->agents) ||
               plan->stage->learning->spaces(plan->world, entry->role, &(learner_spaces_t){0});
    }
    const actor_t *agent = plan->roster.actors;
    while (agent < plan->roster.actors + plan->roster.count &&
           !(agent->entry == entry && players_replace(players, agent))) {
        agent++;
    }
    return agent < plan->roster.actors + plan->roster.count;
}

/* A trace holds the answers of entries that are not deterministic, so that its replay needs no learner and no player.
 * Only an engine with this seed knows which entries a model has. */
static muster_engine_t *reopen_for_recording(const task_t *task, muster_engine_t *first, arena_t *arena,
                                             value_t scenario, problem_t *problem)
{
    const scenario_t *known = first->plan.scenario;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < known->agents.count; i++) {
        const char *path = arena_format(arena, "agents.%s.deterministic", known->agents.names[i]);
        is_sound = !may_be_replaced(task, &first->plan, &known->agents.items[i]) ||
                   override_apply(arena, &scenario, path, value_bool(false), problem);
    }
    muster_engine_t *second = is_sound ? engine_new_like(task->original, &scenario, problem) : NULL;
    muster_engine_close(&first);
    return second;
}

static bool open_engine(episode_t *self, int64_t seed, const char *trace)
{
    arena_t arena = {0};
    value_t scenario = engine_scenario_with_seed(self->task->original, &arena, seed);
    self->engine = engine_new_like(self->task->original, &scenario, &self->problem);
    if (self->engine && trace) {
        self->engine = reopen_for_recording(self->task, self->engine, &arena, scenario, &self->problem);
    }
    arena_release(&arena);
    if (!self->engine || !set_up(self, self->engine, &self->problem) ||
        (trace && !muster_engine_record(self->engine, trace, &self->problem))) {
        muster_engine_close(&self->engine);
        return false;
    }
    self->engine->on_removal = note_removal;
    self->engine->removal_context = self;
    return true;
}

bool episode_end(episode_t *self, problem_t *problem)
{
    bool is_whole = !self->engine || muster_engine_end_recording(self->engine, problem);
    muster_engine_close(&self->engine);
    self->is_running = self->is_terminated = self->is_truncated = false;
    self->place_count = 0;
    self->steps = 0;
    for (size_t i = 0; i < self->agent_capacity; i++) {
        self->place_of[i] = 0;
    }
    return is_whole;
}

bool episode_reset(episode_t *self, int64_t seed, const char *trace)
{
    self->problem.text[0] = '\0';
    self->is_running = episode_end(self, &self->problem) && open_engine(self, seed, trace) &&
                       place_newcomers(self, &self->problem) && run_until_move(self);
    for (place_t *place = self->places; place < self->places + self->place_count; place++) {
        place->step_reward = 0;
        place->agent = is_alive(place) ? place->agent : NOBODY;
    }
    return self->is_running;
}

bool episode_step(episode_t *self)
{
    self->problem.text[0] = '\0';
    for (place_t *place = self->places; place < self->places + self->place_count; place++) {
        place->step_reward = 0;
        place->status = is_alive(place) || self->steps == 0 ? place->status : MUSTER_PLACE_EMPTY;
    }
    bool has_stepped = self->is_terminated || run_until_move(self);
    self->steps++;
    int64_t max_steps = self->task->options.max_steps;
    self->is_truncated = !self->is_terminated && max_steps > 0 && self->steps >= max_steps;
    self->is_running = has_stepped && !self->is_terminated && !self->is_truncated;
    return has_stepped && (self->is_running || muster_engine_end_recording(self->engine, &self->problem));
}

void episode_release(episode_t *self)
{
    muster_engine_close(&self->engine);
    free(self->places);
    free(self->place_of);
}
