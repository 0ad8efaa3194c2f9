/* What <muster/batch.h> shows of a batch, besides its arrays. */
#include "broker/core/learners.h"
#include "environment/learning/batch.h"

const muster_batch_arrays_t *muster_batch_arrays(const muster_batch_t *self)
{
    return &self->task.arrays;
}

static const place_t *find_place(const muster_batch_t *self, size_t copy, size_t place)
{
    const episode_t *episode = self->episodes[copy].engine ? &self->episodes[copy] : &self->preview;
    return place < episode->place_count && episode->places[place].status != MUSTER_PLACE_EMPTY ? &episode->places[place]
                                                                                               : NULL;
}

muster_learner_t muster_batch_learner(const muster_batch_t *self, size_t copy, size_t place)
{
    const place_t *found = find_place(self, copy, place);
    return found ? (muster_learner_t){found->name, found->role, found->spaces} : (muster_learner_t){0};
}

const muster_engine_t *muster_batch_engine(const muster_batch_t *self, size_t copy)
{
    return episode_engine(&self->episodes[copy]);
}

const value_t *muster_batch_scenario(const muster_batch_t *self)
{
    return &self->task.original->plan.source;
}

int64_t muster_batch_ticks_per_step(const muster_batch_t *self)
{
    return self->task.ticks_per_step;
}

static size_t state_size(const plan_t *plan)
{
    return plan->stage->learning->state ? plan->stage->learning->state_size(plan->world) : 0;
}

size_t muster_batch_state_size(const muster_batch_t *self)
{
    return state_size(&self->task.original->plan);
}

bool muster_batch_state(muster_batch_t *self, size_t copy, float *out, problem_t *problem)
{
    broker_t *broker = episode_engine(&self->episodes[copy])->broker;
    size_t size = muster_batch_state_size(self);
    if (size == 0 || state_size(broker->plan) != size) {
        return problem_set(problem, size == 0 ? "this world declares no state" : "the state has changed its size");
    }
    memset(out, 0, size * sizeof *out);
    world_call_t call = learners_call_to_look(broker);
    broker->plan->stage->learning->state(broker->plan->world, &call, out);
    arena_reset(call.scratch);
    return broker_is_sound(broker, problem);
}

static value_t list_percepts(broker_t *broker, world_call_t *call, size_t agent, arena_t *arena)
{
    const plan_t *plan = broker->plan;
    value_t percepts = value_map(NULL, 0);
    for (const type_t *const *topic = plan->stage->topics; topic && *topic; topic++) {
        content_t percept = plan->stage->sense(plan->world, call, agent, *topic);
        if (percept.type) {
            value_t borrowed = lift_content(arena, percept);
            percepts = value_with(arena, percepts, percept.type->name, value_clone(arena, &borrowed));
        }
    }
    return percepts;
}

bool muster_batch_view(muster_batch_t *self, size_t copy, size_t place, arena_t *arena, value_t *out,
                       problem_t *problem)
{
    const place_t *found = find_place(self, copy, place);
    *out = (value_t){0};
    if (!found || found->agent == NOBODY) {
        return true;
    }
    broker_t *broker = episode_engine(&self->episodes[copy])->broker;
    learner_spaces_t spaces;
    if (!learners_find_spaces(broker->plan, found->role, &spaces, problem)) {
        return false;
    }
    world_call_t call = learners_call_to_look(broker);
    float *numbers = ARENA_NEW(arena, float, spaces.observation_size);
    learners_observe(broker, &call, found->agent, spaces, numbers, ARENA_NEW(arena, bool, spaces.choices));
    value_t *items = ARENA_NEW(arena, value_t, spaces.observation_size);
    for (size_t i = 0; i < spaces.observation_size; i++) {
        items[i] = value_real(numbers[i]);
    }
    *out = value_with(arena, *out, "observation", value_list(items, spaces.observation_size));
    *out = value_with(arena, *out, "reward", value_real(found->tick_reward));
    *out = value_with(arena, *out, "percepts", list_percepts(broker, &call, found->agent, arena));
    arena_reset(call.scratch);
    return broker_is_sound(broker, problem);
}
