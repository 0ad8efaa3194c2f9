#include "environment/learning/role.h"

#include "environment/learning/episode.h"

static void subscribe(muster_turn_t *turn)
{
    int64_t ticks = ((const episode_t *)turn->role)->task->options.ticks_per_step;
    learner_subscription_t wish = {.has_ticks_per_step = ticks > 0, .ticks_per_step = ticks};
    muster_send(turn, MUSTER_SUBSCRIBE, ENVIRONMENT_NAME, NULL, learner_subscription_content(&wish));
}

static void answer(muster_turn_t *turn, const muster_message_t *observation)
{
    const episode_t *episode = (const episode_t *)turn->role;
    size_t agent = cast_index(&episode->engine->plan.roster, turn->config->name);
    if (!message_is_from_environment(observation) || agent >= episode->agent_capacity ||
        episode->place_of[agent] <= 0) {
        return;
    }
    size_t place = (size_t)episode->place_of[agent] - 1;
    const muster_batch_arrays_t *arrays = &episode->task->arrays;
    const float *row = &arrays->actions[(episode->copy * arrays->places + place) * arrays->action_size];
    size_t size = episode->places[place].spaces.action_size;
    learner_action_t action = {.has_choice = size == 0,
                               .choice = size == 0 ? (int64_t)row[0] : 0,
                               .values = {ARENA_NEW(turn->arena, double, size), size}};
    for (size_t i = 0; i < size; i++) {
        action.values.items[i] = row[i] > 1 ? 1 : row[i] < -1 ? -1 : row[i] + 0.0F;
    }
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, learner_action_content(&action));
}

static const muster_handler_t handlers[] = {{MUSTER_INFORM, LEARNER_OBSERVATION_TYPE, answer}, {0}};

const muster_role_t learner_role = {.start = subscribe, .handlers = handlers, .is_thread_safe = true};
