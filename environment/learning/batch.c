/* Opens a batch, and resets and steps its copies side by side. */
#include "environment/learning/batch.h"

#include "agents/tables.h"
#include "broker/core/learners.h"
#include "common/parallel.h"
#include "environment/learning/arrays.h"
#include "environment/library.h"

#include <muster/alloc.h>
#include <stdlib.h>

static bool read_options(muster_batch_t *self, const muster_batch_options_t *given, size_t given_size,
                         problem_t *problem)
{
    muster_batch_options_t *options = &self->task.options;
    if (!tables_copy(options, sizeof *options, given, given_size)) {
        return problem_set(problem, "an option needs a later Muster than this one, which is " MUSTER_VERSION);
    }
    if (options->copies > MUSTER_BATCH_MAX_COPIES) {
        return problem_set(problem, "a batch has at most %d copies", MUSTER_BATCH_MAX_COPIES);
    }
    int most_ticks = (int)type_field(LEARNER_SUBSCRIPTION_TYPE, "ticks_per_step")->type->max;
    if (options->ticks_per_step < 0 || options->ticks_per_step > most_ticks || options->max_steps < 0) {
        return problem_set(problem, "ticks_per_step is from 1 to %d, and max_steps is at least 1", most_ticks);
    }
    const char *const *patterns = options->learners ? options->learners : (const char *const[]){"all", NULL};
    size_t count = 0;
    while (patterns[count]) {
        count++;
    }
    const char **copy = ARENA_NEW(&self->arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = arena_string(&self->arena, patterns[i]);
    }
    options->learners = copy;
    task_sort_learners(&self->task, &self->arena, count);
    options->copies = options->copies ? options->copies : 1;
    return count > 0 || problem_set(problem, "learners: the list is empty");
}

static bool check_pattern(const plan_t *plan, const char *pattern, problem_t *problem)
{
    problem_t cause = {""};
    size_t named = cast_index(&plan->roster, pattern);
    for (const actor_t *agent = &plan->roster.actors[named == NOBODY ? 0 : named];
         agent < plan->roster.actors + plan->roster.count; agent++) {
        if (agent_matches(agent, pattern) &&
            learners_find_spaces(plan, agent->entry->role, &(learner_spaces_t){0}, &cause)) {
            return true;
        }
    }
    if (!cause.text[0] && roster_check_pattern(&plan->roster, pattern, &cause)) {
        problem_write(&cause, "it has no agents when the run begins");
    }
    return problem_set(problem, "learners: \"%s\" matches nobody who can learn: %s", pattern, cause.text);
}

static bool check_learners(const task_t *task, problem_t *problem)
{
    const plan_t *plan = &task->original->plan;
    if (!plan->stage->learning) {
        return problem_set(problem, "the world \"%s\" declares no learning interface; see docs/learning-worlds.md",
                           task->original->world->name);
    }
    bool is_sound = true;
    for (const char *const *pattern = task->options.learners; is_sound && *pattern; pattern++) {
        is_sound = check_pattern(plan, *pattern, problem);
    }
    return is_sound;
}

static bool set_up(muster_batch_t *self, problem_t *problem)
{
    task_t *task = &self->task;
    size_t copies = task->options.copies;
    task->ticks_per_step = learners_ticks_per_step(&task->original->plan, task->options.ticks_per_step);
    self->threads =
        task->engine_options.threads ? task->engine_options.threads : parallel_processors(PARALLEL_MAX_THREADS);
    task->engine_options.threads = self->threads > copies ? self->threads / copies : 1;
    self->preview.task = task;
    if (!episode_preview(&self->preview, problem)) {
        return false;
    }
    task->engine_options.players = task->original->players.choices; /* the caller's list need not last */
    self->episodes = ARENA_NEW(&self->arena, episode_t, copies);
    for (size_t i = 0; i < copies; i++) {
        self->episodes[i] = (episode_t){.task = task, .copy = i};
    }
    task->arrays = (muster_batch_arrays_t){copies, .terminated = ARENA_NEW(&self->arena, bool, copies),
                                           .truncated = ARENA_NEW(&self->arena, bool, copies),
                                           .arrivals = ARENA_NEW(&self->arena, int64_t, copies)};
    return arrays_make_room(&task->arrays, &self->arena, &self->preview, 1, problem);
}

muster_batch_t *muster_batch_open_sized(const char *scenario, const muster_engine_options_t *engine_options,
                                        const muster_batch_options_t *options, problem_t *problem, size_t options_size,
                                        size_t engine_options_size, size_t world_size, const muster_sizes_t *sizes)
{
    muster_batch_t *self = alloc_zeroed(1, sizeof *self);
    task_t *task = &self->task;
    memcpy(&task->sizes, sizes, sizes->sizes < sizeof *sizes ? sizes->sizes : sizeof *sizes);
    if (!read_options(self, options, options_size, problem) ||
        !engine_read_options(&task->engine_options, engine_options, engine_options_size, world_size, sizes, problem) ||
        !(task->original = engine_open_file(scenario, false, &task->engine_options, sizes, problem)) ||
        !check_learners(task, problem) || !set_up(self, problem)) {
        muster_batch_close(&self);
    }
    return self;
}

bool muster_batch_end(muster_batch_t *self, problem_t *problem)
{
    bool are_whole = true;
    for (size_t i = 0; i < self->task.options.copies; i++) {
        are_whole &= episode_end(&self->episodes[i], problem);
    }
    return are_whole;
}

void muster_batch_close(muster_batch_t **self)
{
    muster_batch_t *batch = *self;
    if (!batch) {
        return;
    }
    for (size_t i = 0; batch->episodes && i < batch->task.options.copies; i++) {
        episode_release(&batch->episodes[i]);
    }
    muster_engine_close(&batch->task.original);
    episode_release(&batch->preview);
    arena_release(&batch->arena);
    free(batch);
    *self = NULL;
}

void muster_batch_use_one_thread(muster_batch_t *self)
{
    self->threads = 1;
}

void muster_batch_set_max_steps(muster_batch_t *self, int64_t max_steps)
{
    self->task.options.max_steps = max_steps;
}

/* A reset if it has seeds, and otherwise a step. */
typedef struct {
    muster_batch_t *batch;
    const bool *which;
    const int64_t *seeds;
    const char *const *traces;
} order_t;

static bool is_chosen(const order_t *order, size_t copy)
{
    return !order->which || order->which[copy];
}

static void run_some(void *context, size_t thread, size_t first, size_t end)
{
    (void)thread;
    const order_t *order = context;
    const muster_batch_arrays_t *arrays = &order->batch->task.arrays;
    for (size_t i = first; i < end; i++) {
        episode_t *episode = &order->batch->episodes[i];
        if (is_chosen(order, i) &&
            (order->seeds ? episode_reset(episode, order->seeds[i], order->traces ? order->traces[i] : NULL)
                          : episode_step(episode))) {
            episode->needs_room = !arrays_fit(arrays, episode);
            episode->is_running &= episode->needs_room || arrays_write(arrays, episode);
        }
    }
}

static bool blame(const muster_batch_t *self, size_t copy, problem_t *problem)
{
    return self->task.options.copies > 1 && problem_prefix(problem, "copy %zu: ", copy);
}

static bool write_after_growing(muster_batch_t *self, episode_t *episode)
{
    muster_batch_arrays_t *arrays = &self->task.arrays;
    return (arrays_fit(arrays, episode) ||
            arrays_make_room(arrays, &self->arena, self->episodes, arrays->copies, &episode->problem)) &&
           arrays_write(arrays, episode);
}

static bool run_all(order_t *order, problem_t *problem)
{
    muster_batch_t *self = order->batch;
    size_t copies = self->task.options.copies;
    size_t chosen = 0;
    for (size_t i = 0; i < copies; i++) {
        chosen += is_chosen(order, i);
    }
    parallel_for(&self->backoff, chosen < self->threads ? chosen : self->threads, copies, run_some, order);
    bool is_sound = true;
    for (size_t i = 0; i < copies; i++) {
        episode_t *episode = &self->episodes[i];
        if (episode->needs_room) {
            episode->needs_room = false;
            episode->is_running &= write_after_growing(self, episode);
        }
        if (is_sound && is_chosen(order, i) && episode->problem.text[0]) {
            *problem = episode->problem;
            is_sound = blame(self, i, problem);
        }
    }
    return is_sound;
}

bool muster_batch_reset(muster_batch_t *self, const bool *which, const int64_t *seeds, const char *const *traces,
                        problem_t *problem)
{
    return run_all(&(order_t){self, which, seeds, traces}, problem);
}

bool muster_batch_step(muster_batch_t *self, const bool *which, problem_t *problem)
{
    order_t order = {self, which};
    for (size_t i = 0; i < self->task.options.copies; i++) {
        const episode_t *episode = &self->episodes[i];
        if (is_chosen(&order, i) &&
            !(episode->is_running ? arrays_check_actions(&self->task.arrays, episode, problem)
                                  : problem_set(problem, "no episode is under way; reset first"))) {
            return blame(self, i, problem);
        }
    }
    return run_all(&order, problem);
}
